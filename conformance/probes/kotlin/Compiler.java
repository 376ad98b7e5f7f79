import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import org.jetbrains.kotlin.cli.jvm.K2JVMCompiler;

/** Compiles once for each line of tab-separated arguments, and exits at the first failure. */
public final class Compiler {
  public static void main(String[] args) throws IOException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      if (new K2JVMCompiler().exec(System.err, line.split("\t")).getCode() != 0) {
        System.exit(1);
      }
      System.out.println("ready\t0");
    }
  }
}
