package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.util.stream.Collectors.toSet;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;

import dev.quern.ir.Builder;
import dev.quern.testing.Checkout;
import dev.quern.transform.FunctionPass;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The layout that docs/architecture.md describes. */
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
                    "front.spirv",
                    "back.spirv",
                    "back",
                    "compiler",
                    "",
                    "runtime.spi",
                    "runtime.events",
                    "runtime.core",
                    "runtime.debug",
                    "runtime.picture",
                    "runtime",
                    "runtime.internal",
                    "bindings",
                    "spark.internal",
                    "spark",
                    "cpu",
                    "vulkan",
                    "driver.abi",
                    "driver.record",
                    "driver.api",
                    "driver",
                    "cli.syntax",
                    "cli.data",
                    "cli.host",
                    "cli.profile",
                    "cli.testfile",
                    "cli.accuracy",
                    "cli.selftest",
                    "cli.exec",
                    "cli");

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

    /** The names of the classes that meet a condition. */
    private static List<String> names(Collection<JavaClass> types, Predicate<JavaClass> condition) {
        return types.stream().filter(condition).map(JavaClass::getName).sorted().toList();
    }

    private static boolean uses(JavaClass type, Predicate<String> name) {
        return type.getDirectDependenciesFromSelf().stream()
                .anyMatch(use -> name.test(use.getTargetClass().getBaseComponentType().getName()));
    }

    private static void assertFolders(String parent, String names) throws IOException {
        Path folder = Product.sources("quern-compiler").resolve("dev/quern").resolve(parent);
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(
                    List.of(names.split(" ", -1)),
                    files.filter(Files::isDirectory)
                            .map(file -> file.getFileName().toString())
                            .sorted()
                            .toList());
        }
    }

    @Test
    void theCompilersFoldersShowItsStages() throws IOException {
        assertFolders(
                "",
                "abi analysis back builtin compiler eval front intel ir options source spirv support transform");
        assertFolders("front", "c link llvm normalize spirv");
        assertFolders("transform", "call flow legalize loop lower memory pipeline scalar");
        assertFolders("back", "llvm opencl simd spirv vulkan");
        assertFolders("back/simd", "emit isa plan prepare");
    }

    @Test
    void everyModuleIsKnown() throws IOException {
        try (Stream<Path> files = Files.list(Checkout.ROOT)) {
            assertEquals(
                    Set.copyOf(Product.MODULES),
                    files.filter(file -> Files.exists(file.resolve("pom.xml")))
                            .map(file -> file.getFileName().toString())
                            .filter(name -> !name.equals("quern-natives")) // It has no code.
                            .collect(toSet()));
        }
    }

    @Test
    void theCompilerUsesNothingNative() {
        var nativeAccess = Set.of(Linker.class.getName(), SymbolLookup.class.getName());
        Predicate<String> isForbidden =
                name ->
                        nativeAccess.contains(name)
                                || !name.matches("\\w+|(java|dev.quern|org.jspecify)\\..*");
        List<JavaClass> compiler = Product.of("quern-compiler");
        assertEquals(List.of(), names(compiler, type -> uses(type, isForbidden)));
        assertEquals(
                List.of(),
                names(
                        compiler,
                        type ->
                                type.getMethods().stream()
                                        .anyMatch(method ->
                                                method.getModifiers()
                                                        .contains(JavaModifier.NATIVE))));
    }

    /** So no part of the vectorizer can come back to it. */
    @Test
    void theCpuDeviceWritesNoIr() {
        var writers = Set.of(Builder.class.getName(), FunctionPass.class.getName());
        assertEquals(
                List.of(), names(Product.of("quern-cpu"), type -> uses(type, writers::contains)));
    }

    @Test
    void intelsCodeIsTogether() {
        assertEquals(
                List.of(),
                names(
                        Product.of("quern-compiler"),
                        type ->
                                type.getSimpleName().matches(".*(Intel|Igc|Avc|Media)([A-Z].*)?")
                                        && !type.getPackageName().startsWith(ROOT + ".intel")));
    }

    /** The packaged runtime also holds a renamed copy of a library. */
    private static boolean isOwn(String className) {
        return className.startsWith(ROOT) && !className.startsWith(ROOT + ".runtime.shaded.");
    }

    @Test
    void nothingShippedUsesWhatIsNot() {
        Predicate<String> isUnshipped = name -> isOwn(name) && !Product.CLASSES.contain(name);
        assertEquals(List.of(), names(Product.CLASSES, type -> uses(type, isUnshipped)));
    }

    /** Such a name says nothing of what the class is for, so several packages would pick it. */
    @ParameterizedTest
    @ValueSource(strings = {"Memory", "Layouts", "Access", "Lowering"})
    void aVagueNameIsNotShared(String name) {
        List<String> found =
                names(
                        Product.CLASSES,
                        type -> type.isTopLevelClass() && type.getSimpleName().equals(name));
        assertTrue(found.size() <= 1, found.toString());
    }

    @Test
    void noPackageUsesALaterOne() {
        var upward = new TreeSet<String>();
        for (JavaClass type : Product.CLASSES) {
            for (Dependency dependency : type.getDirectDependenciesFromSelf()) {
                JavaClass target = dependency.getTargetClass().getBaseComponentType();
                if (isOwn(target.getName()) && layer(target) > layer(type)) {
                    upward.add(type.getName() + " uses " + target.getName());
                }
            }
        }
        assertEquals(Set.of(), upward);
    }

    @Test
    void packagesFormNoCycle() {
        SlicesRuleDefinition.slices()
                .matching(ROOT + ".(**)")
                .should()
                .beFreeOfCycles()
                .check(Product.CLASSES);
    }
}
