package dev.quern.builtin.library;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.compiler.Compiler;
import dev.quern.eval.Evaluator;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Type;
import dev.quern.ir.text.IrPrinter;
import dev.quern.ir.verify.Verifier;
import dev.quern.options.Features;
import dev.quern.options.LanguageVersion;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

class LibraryTest {
    private static final int DRAWS = Integer.getInteger("quern.overloads", 3);

    private final Library library = new Library(Features.ALL);

    /** Compiles a function {@code f}, with a kernel that keeps it alive. */
    private static Module compile(String text) {
        String kernel = "kernel void k(global float *p) { *p = f(*p); }";
        return new Compiler(Features.ALL).compile(text + kernel, "").module();
    }

    static List<Features> targets() {
        Features plain = Features.ALL.withoutDouble().withFusedFma(false).withPointerBits(32);
        return List.of(
                Features.ALL,
                plain.without(
                        "__opencl_c_int64", "cl_khr_fp16", "__opencl_c_generic_address_space"));
    }

    /** Checks a sample of each builtin's overloads; {@code -Dquern.overloads=N} sets its size. */
    @ParameterizedTest
    @MethodSource("targets")
    void everyBuiltinLinksToValidCode(Features features) {
        var targetLibrary = new Library(features);
        var visible = new Builtins(features, LanguageVersion.DEFAULT, false);
        var random = new Random(1);
        var faults = new ArrayList<String>();
        for (String name : visible.names()) {
            var overloads = new ArrayList<>(visible.overloads(name));
            overloads.removeIf(overload -> !overload.row().hasBody() || overload.variadic());
            Collections.shuffle(overloads, random);
            for (Overload overload : overloads.subList(0, Math.min(DRAWS, overloads.size()))) {
                try {
                    Module module = targetLibrary.standalone(overload).module();
                    Verifier.require(module);
                    assertEquals(
                            List.of(),
                            module.functions().stream().filter(Function::isDeclaration).toList());
                } catch (RuntimeException e) {
                    faults.add(overload + ": " + e.getMessage());
                    break;
                }
            }
        }
        assertEquals("", String.join("\n", faults));
    }

    @Test
    void keptOverloadsStayCalls() {
        Module module = compile("float f(float x) { return degrees(x) + sign(x); }");
        assertTrue(library.link(module, overload -> overload.name().equals("sign")));
        assertTrue(module.function("_Z4signf").isDeclaration());
        assertFalse(module.function("_Z7degreesf").isDeclaration());
    }

    @Test
    void libraryCodeHasNoLocations() {
        Module module = compile("float f(float3 p) { return length(p); }");
        library.link(module);
        List<Inst> body = module.function("_Z6lengthDv3_f").instructions();
        assertFalse(body.isEmpty());
        for (Inst inst : body) assertNull(inst.location());
    }

    @Test
    void aProgramsOwnOverloadDoesNotChangeTheLibrary() {
        Module module =
                compile(
                        """
                        __attribute__((overloadable)) float dot(float2 p, float2 q) { return 100; }
                        float f(float x) { return length((float2)(x, 4)) + dot((float2)x, (float2)x); }
                        """);
        library.link(module);
        Constant result =
                new Evaluator(module.function("f"), true).call(List.of(Constant.real(Type.F32, 3)));
        assertEquals(Constant.real(Type.F32, 105), result);
    }

    @Test
    void threadsThatShareALibraryGetTheSameCode() {
        List<String> texts =
                IntStream.range(0, 8)
                        .parallel()
                        .mapToObj(_ -> {
                            Module module =
                                    compile(
                                            "float f(float4 p) { return sin(p.x) + normalize(p).y; }");
                            library.link(module);
                            return IrPrinter.print(module);
                        })
                        .toList();
        assertEquals(1, texts.stream().distinct().count());
    }
}
