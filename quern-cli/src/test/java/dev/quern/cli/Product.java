package dev.quern.cli;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;

import dev.quern.testing.Checkout;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The classes that are shipped. */
final class Product {
    static final List<String> MODULES =
            List.of(
                    "quern-compiler",
                    "quern-runtime",
                    "quern-cpu",
                    "quern-vulkan",
                    "quern-driver",
                    "quern-bindings",
                    "quern-spark",
                    "quern-cli");

    static final JavaClasses CLASSES =
            new ClassFileImporter()
                    .withImportOption(file -> isShipped(file.asURI().toString()))
                    .importPackages("dev.quern");

    private Product() {}

    static Path sources(String module) {
        return Checkout.ROOT.resolve(module).resolve("src/main/java");
    }

    /** The classes of one module. */
    static List<JavaClass> of(String module) {
        return CLASSES.stream()
                .filter(type -> isIn(module, "/" + type.getName().replace('.', '/')))
                .toList();
    }

    private static boolean isShipped(String classFile) {
        return MODULES.stream().anyMatch(module -> isIn(module, classFile));
    }

    private static boolean isIn(String module, String classFile) {
        String source = classFile.replaceFirst(".*/(dev/quern/[^$.]*).*", "$1.java");
        return Files.exists(sources(module).resolve(source));
    }
}
