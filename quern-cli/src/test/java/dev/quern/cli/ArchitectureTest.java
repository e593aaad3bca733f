package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;

import dev.quern.testing.Checkout;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Dependencies between packages point one way. */
class ArchitectureTest {
    private static final String ROOT = "dev.quern";

    /**
     * A package may use only those before it. One that is not listed belongs with the closest
     * package around it, and the empty name is the facade, {@code dev.quern} itself.
     */
    private static final List<String> LAYERS =
            List.of(
                    "support",
                    "abi",
                    "source",
                    "options",
                    "ir",
                    "analysis",
                    "ir.verify",
                    "ir.syntax",
                    "ir.text",
                    "builtin.type",
                    "builtin",
                    "builtin.family",
                    "intel.builtin",
                    "builtin.table",
                    "analysis.image",
                    "eval",
                    "front.link",
                    "front.c.lex",
                    "front.c.pp",
                    "front.c",
                    "builtin.library",
                    "transform.lower.pipe",
                    "transform.lower.printf",
                    "transform",
                    "intel.resource",
                    "front.normalize",
                    "intel.igc",
                    "front.llvm",
                    "spirv",
                    "back.spirv",
                    "back",
                    "compiler",
                    "",
                    "runtime",
                    "cpu",
                    "vulkan",
                    "cli.syntax",
                    "cli.data",
                    "cli.host",
                    "cli.testfile",
                    "cli");

    private static JavaClasses product;

    @BeforeAll
    static void importProduct() throws IOException {
        List<Path> sourceRoots;
        try (Stream<Path> modules = Files.list(Checkout.ROOT)) {
            sourceRoots =
                    modules.map(module -> module.resolve("src/main/java"))
                            .filter(Files::isDirectory)
                            .toList();
        }
        product =
                new ClassFileImporter()
                        .withImportOption(location -> hasSource(location, sourceRoots))
                        .importPackages(ROOT);
        assertFalse(product.isEmpty());
    }

    private static boolean hasSource(Location classFile, List<Path> roots) {
        String name =
                classFile.asURI().toString().replaceFirst(".*/(dev/quern/[^$.]*).*", "$1.java");
        return roots.stream().anyMatch(root -> Files.exists(root.resolve(name)));
    }

    private static int layer(JavaClass type) {
        String name = type.getPackageName() + ".";
        String closest =
                LAYERS.stream()
                        .filter(layer ->
                                layer.isEmpty() || name.startsWith(ROOT + "." + layer + "."))
                        .max(Comparator.comparingInt(String::length))
                        .orElseThrow();
        return LAYERS.indexOf(closest);
    }

    @Test
    void noPackageUsesALaterOne() {
        var upward = new TreeSet<String>();
        for (JavaClass type : product) {
            for (Dependency dependency : type.getDirectDependenciesFromSelf()) {
                JavaClass target = dependency.getTargetClass().getBaseComponentType();
                if (target.getName().startsWith(ROOT) && layer(target) > layer(type)) {
                    upward.add(type.getName() + " uses " + target.getName());
                }
            }
        }
        assertEquals(Set.of(), upward);
    }

    /** The runtime's API and its service interface are two halves of one contract. */
    @Test
    void packagesFormNoCycle() {
        SlicesRuleDefinition.slices()
                .matching(ROOT + ".(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(
                        JavaClass.Predicates.resideInAPackage(ROOT + ".runtime"),
                        JavaClass.Predicates.resideInAnyPackage(ROOT + ".runtime.spi"))
                .check(product);
    }
}
