package probe;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import javax.tools.ToolProvider;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Starts one Spring Boot application for each line of input. A line holds the classes to start
 * from, with commas between them, and then the arguments, each after a tab. The argument
 * --probe.sources names files that are first compiled, for that application alone, and
 * --probe.classes a folder of its classes that are compiled already.
 */
public final class Launcher {
    private static final String SOURCES = "--probe.sources=";
    private static final String CLASSES = "--probe.classes=";
    private static final List<String> ARGUMENTS = List.of(
            "--server.address=127.0.0.1",
            "--server.port=0",
            "--server.shutdown=immediate",
            "--server.tomcat.threads.min-spare=1",
            "--spring.main.banner-mode=off",
            "--logging.level.root=error",
            // The URL rules guard Boot's error page too, which would turn a 404 or a 500 into a 403.
            "--spring.autoconfigure.exclude="
                    + "org.springframework.boot.autoconfigure.web.servlet.error.ErrorMvcAutoConfiguration,"
                    + "org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration");

    public static void main(String[] unused) {
        PrintStream answers = System.out;
        System.setOut(System.err);
        try (BufferedReader input = new BufferedReader(new InputStreamReader(System.in))) {
            ConfigurableApplicationContext running = null;
            for (String line = input.readLine(); line != null; line = input.readLine()) {
                if (running != null) {
                    running.close();
                }
                running = start(List.of(line.split("\t")));
                Supplier<?> routes = running.getBean("probeRoutes", Supplier.class);
                for (Object route : (List<?>) routes.get()) {
                    answers.println("route\t" + route);
                }
                answers.println("ready\t" + running.getEnvironment().getProperty("local.server.port"));
            }
        } catch (Throwable failure) {
            failure.printStackTrace();
            System.exit(1);
        }
        System.exit(0);
    }

    private static ConfigurableApplicationContext start(List<String> fields) throws ClassNotFoundException, IOException {
        ClassLoader loader = Launcher.class.getClassLoader();
        if (!argument(fields, SOURCES).isEmpty()) {
            loader = compile(argument(fields, SOURCES).split(File.pathSeparator), argument(fields, CLASSES));
        }
        Thread.currentThread().setContextClassLoader(loader);
        List<Class<?>> sources = new ArrayList<>();
        for (String name : fields.get(0).split(",")) {
            sources.add(Class.forName(name, true, loader));
        }
        List<String> arguments = new ArrayList<>(ARGUMENTS);
        arguments.addAll(fields.subList(1, fields.size()));
        return SpringApplication.run(sources.toArray(new Class<?>[0]), arguments.toArray(new String[0]));
    }

    private static String argument(List<String> fields, String name) {
        return fields.stream().filter(field -> field.startsWith(name)).findAny().orElse(name).substring(name.length());
    }

    private static ClassLoader compile(String[] files, String compiled) throws IOException {
        Path classes = compiled.isEmpty() ? Files.createTempDirectory("application") : Path.of(compiled);
        List<String> arguments = new ArrayList<>(List.of("-g", "-parameters", "-proc:none", "-nowarn", "-d", classes.toString()));
        arguments.addAll(List.of("-cp", System.getProperty("java.class.path") + File.pathSeparator + classes));
        arguments.addAll(List.of(files));
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(new String[0])) != 0) {
            throw new IOException("the application does not compile");
        }
        return new URLClassLoader(new URL[] {classes.toUri().toURL()}, Launcher.class.getClassLoader());
    }
}
