package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.quern.front.link.ModuleLinker;
import dev.quern.front.link.ObjectFile;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Range;
import dev.quern.runtime.internal.Internals;
import dev.quern.source.Source;
import dev.quern.testing.Lavapipe;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Separate compilation through {@code quern clspv}. */
class LinkingTest {
    private static final String HEADER =
            """
            typedef struct { int a; short b; } Pair;
            constant int shared[2] = {5, 6};
            inline int twice(int x) { return 2 * x; }
            Pair swap(Pair pair);
            extern constant int primes[];
            extern global int calls;
            """;

    @TempDir Path folder;

    private Path object(String name, String text, String... flags) throws IOException {
        Path source = Files.writeString(folder.resolve(name + ".cl"), text);
        Path object = folder.resolve(name + ".bc");
        var words =
                new ArrayList<Object>(
                        List.of(
                                "clspv",
                                "-cl-std=CL2.0",
                                "--output-format=bc",
                                source,
                                "-o",
                                object));
        words.addAll(List.of(flags));
        quern(words.toArray()).output();
        return object;
    }

    static ObjectFile read(Path object) throws IOException {
        return ObjectFile.read(Source.read(object));
    }

    private Invocation link(Path... objects) {
        var words =
                new ArrayList<Object>(List.of("clspv", "-x", "ir", "-o", folder.resolve("a.spv")));
        words.addAll(List.of(objects));
        return quern(words.toArray());
    }

    @Test
    void objectsAndLibrariesShareFunctionsAndVariables() throws IOException {
        Path main =
                object(
                        "main file",
                        HEADER
                                + """
                                static int own(void) { static constant int primes_[1] = {1}; return primes_[0]; }
                                int unused(void); int never(void) { return unused(); }
                                kernel void k(global int *out) {
                                    Pair p = swap((Pair){twice(primes[2]), shared[1]});
                                    out[0] = p.a; out[1] = p.b; out[2] = own(); out[3] = calls;
                                }
                                """,
                        "-arch=spir64");
        Path helper =
                object(
                        "helper",
                        HEADER
                                + """
                                static int own(void) { return shared[0] - 3; }
                                Pair swap(Pair p) { calls += own(); return (Pair){twice(p.b), p.a}; }
                                """,
                        "-arch=spir64");
        Path data =
                object(
                        "data",
                        "constant int primes[] = {2, 3, 5}; global int calls = 40;",
                        "-arch=spir64");
        Path library = folder.resolve("library.bc");
        quern(
                        "clspv",
                        "-arch=spir64",
                        "-x",
                        "ir",
                        helper,
                        data,
                        "--output-format=bc",
                        "-o",
                        library)
                .output();
        Module program = ModuleLinker.program(List.of(read(main), read(library)));
        for (String name : List.of("debug", Lavapipe.device())) {
            try (Device device = Device.open(name)) {
                Buffer out = device.allocate(16);
                Internals.load(device, program, BuildOptions.NONE)
                        .kernel("k")
                        .run(Range.of(1), out);
                assertArrayEquals(new int[] {12, 10, 1, 42}, out.toIntArray());
            }
        }
        Path module = folder.resolve("a.spv");
        quern("clspv", "-arch=spir64", "-x", "ir", main, library, "-o", module).output();
        Tool.of("spirv-val", "--target-env", "vulkan1.0", module).run().output();
    }

    private Path foreign(String name, String functions) throws IOException {
        String text = "target triple = \"spir64-unknown-unknown\"\n" + functions;
        Path source = Files.writeString(folder.resolve(name + ".ll"), text);
        Path object = folder.resolve(name + ".bc");
        quern("clspv", "-arch=spir64", "--output-format=bc", source, "-o", object).output();
        return object;
    }

    @Test
    void anotherCompilersIrSharesFunctions() throws IOException {
        String repeated =
                """
                define linkonce_odr spir_func i32 @twice(i32 %x) {
                  %y = add i32 %x, %x
                  ret i32 %y
                }
                """;
        Path main =
                foreign(
                        "main",
                        repeated
                                + """
                                declare spir_func i32 @outer(i32)
                                define spir_kernel void @k(ptr addrspace(1) %out) {
                                  %x = call spir_func i32 @twice(i32 5)
                                  %y = call spir_func i32 @outer(i32 %x)
                                  store i32 %y, ptr addrspace(1) %out
                                  ret void
                                }
                                """);
        Path helper =
                foreign(
                        "helper",
                        repeated
                                + """
                                define internal spir_func i32 @outer(i32 %x) {
                                  ret i32 0
                                }
                                """);
        Path outer =
                object(
                        "outer",
                        "int twice(int); int outer(int x) { return twice(x) + 1; }",
                        "-arch=spir64");
        quern("clspv", "-arch=spir64", main, helper, "-o", folder.resolve("a.spv"))
                .assertFails(Exit.FAULT, "'outer' is used but never defined");
        Module program = ModuleLinker.program(List.of(read(main), read(helper), read(outer)));
        try (Device device = Device.open("debug")) {
            Buffer out = device.allocate(4);
            Internals.load(device, program, BuildOptions.NONE).kernel("k").run(Range.of(1), out);
            assertArrayEquals(new int[] {21}, out.toIntArray());
        }
    }

    @Test
    void saysWhatDoesNotLink() throws IOException {
        Path caller =
                object(
                        "caller",
                        "int f(int); int g(int x) { return f(x); } kernel void k(global int *p) { *p = g(*p); }");
        Path good = object("good", "int f(int x) { return x; }");
        link(caller).assertFails(Exit.FAULT, "'f' is used but never defined");
        link(caller, good, object("again", "int f(int x) { return 1; }"))
                .assertFails(Exit.FAULT, "'f' is defined in both", "good.bc", "again.bc");
        link(caller, object("float", "float f(float x) { return x; }"))
                .assertFails(Exit.FAULT, "'f' has one type in", "float.bc");
        link(caller, object("cycle", "int g(int); int f(int x) { return g(x); }"))
                .assertFails(Exit.FAULT, "no recursion");
        link(caller, object("wide", "int f(int x) { return x; }", "-arch=spir64"))
                .assertFails(Exit.FAULT, "wide.bc", "-arch=spir64");
        link(object(
                        "table",
                        "extern constant int t[]; kernel void k(global int *p) { *p = t[*p]; }"))
                .assertFails(Exit.FAULT, "'t' is used but never defined");
        assertFalse(Files.exists(folder.resolve("a.spv")));
    }
}
