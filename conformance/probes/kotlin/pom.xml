<?xml version="1.0" encoding="UTF-8"?>
<!-- The Kotlin compiler, which the tests keep running so that each mutant compiles quickly. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>kotlin</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.jetbrains.kotlin</groupId>
      <artifactId>kotlin-compiler-embeddable</artifactId>
      <version>2.4.21</version>
    </dependency>
  </dependencies>
</project>
