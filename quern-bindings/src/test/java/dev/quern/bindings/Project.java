package dev.quern.bindings;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.runtime.Device;

import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** A user's project, laid out as Maven and Gradle expect. As in Gradle, no resource is copied. */
final class Project {
    final Path root;
    final Path classes;
    final Path resources;
    final Path sources;
    String classPath = System.getProperty("java.class.path");

    Project(Path folder) throws IOException {
        root = folder.resolve("a project");
        classes = Files.createDirectories(root.resolve("build/classes"));
        resources = Files.createDirectories(root.resolve("src/main/resources"));
        sources = Files.createDirectories(root.resolve("src/main/java"));
    }

    static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    Path resource(String name, String text) throws IOException {
        return write(resources.resolve(name), text);
    }

    void main(String annotations, String body) throws IOException {
        String text =
                """
                package app;

                import static org.junit.jupiter.api.Assertions.*;

                import dev.quern.abi.*;
                import dev.quern.runtime.*;
                import java.time.Duration;
                import java.util.List;

                /** The application. */
                %s
                public class Main {
                    private Main() {}

                    /** Runs it. */
                    @SuppressWarnings({"doclint", "exports"})
                    public static void run(Device device) throws Exception {
                %s
                    }
                }
                """
                        .formatted(annotations, body);
        write(sources.resolve("app/Main.java"), text);
    }

    /** All that the compiler prints, with every warning on. */
    String compile(String... more) throws IOException {
        var options =
                new ArrayList<>(List.of("-Xlint:all,-path,-classfile", "-Xdoclint:all/public"));
        options.addAll(List.of("-d", classes.toString(), "-cp", classPath));
        options.addAll(List.of("-s", Files.createTempDirectory(root, "generated").toString()));
        options.addAll(List.of(more));
        var log = new StringWriter();
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = javac.getStandardFileManager(null, Locale.ROOT, null);
                Stream<Path> all = Files.walk(sources)) {
            List<Path> java = all.filter(file -> file.toString().endsWith(".java")).toList();
            var task =
                    javac.getTask(
                            log,
                            files,
                            null,
                            options,
                            null,
                            files.getJavaFileObjectsFromPaths(java));
            task.setProcessors(List.of(new KernelProcessor()));
            task.setLocale(Locale.ROOT);
            task.call();
        }
        return log.toString().replace(File.separatorChar, '/');
    }

    void compileAndRun() throws Throwable {
        assertEquals("", compile());
        run();
    }

    void run() throws Throwable {
        URL[] path = {classes.toUri().toURL(), resources.toUri().toURL()};
        try (var loader = new URLClassLoader(path, Project.class.getClassLoader())) {
            run(loader);
        }
    }

    /** Runs the output folder as the module {@code app}, which reads the class path. */
    void runAsModule() throws Throwable {
        Configuration modules =
                ModuleLayer.boot()
                        .configuration()
                        .resolve(ModuleFinder.of(classes), ModuleFinder.of(), List.of("app"));
        ClassLoader own = Project.class.getClassLoader();
        var controller =
                ModuleLayer.defineModulesWithOneLoader(modules, List.of(ModuleLayer.boot()), own);
        Module app = controller.layer().findModule("app").orElseThrow();
        controller.addReads(app, own.getUnnamedModule());
        controller.addExports(app, "app", own.getUnnamedModule());
        run(app.getClassLoader());
    }

    private static void run(ClassLoader loader) throws Throwable {
        try (Device device = Device.open("debug")) {
            loader.loadClass("app.Main").getMethod("run", Device.class).invoke(null, device);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
