package dev.quern.builtin.library;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.builtin.Overload;
import dev.quern.compiler.Compiler;
import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.Value;
import dev.quern.ir.text.IrPrinter;
import dev.quern.options.Features;
import dev.quern.transform.PassDriver;
import dev.quern.transform.pipeline.Pipeline;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.regex.Pattern;

/** The shape of the math bodies. Their results are tested with the accuracy tool. */
class MathBodiesTest {
    private static final Pattern BEYOND_SMALL_TARGET = Pattern.compile("double|i64|llvm\\.fma\\.");

    @Test
    void floatAndHalfNeedNothingThatASmallTargetLacks() {
        Features small =
                Features.ALL
                        .withoutDouble()
                        .without("__opencl_c_int64")
                        .withPointerBits(32)
                        .withFusedFma(false)
                        .withSubnormals(false);
        var library = new Library(small);
        var module = new Module(small.pointerBits());
        for (String name : library.builtins().names()) {
            for (Overload overload : library.builtins().overloads(name)) {
                String file = overload.row().file();
                if (file == null || !file.startsWith("math/")) continue;
                if (overload.result().lanes() > 1 || overload.toString().contains("double"))
                    continue;
                addCaller(module, overload.declareIn(module));
            }
        }

        library.link(module);

        String text = IrPrinter.printBrief(module);
        assertTrue(text.contains("fused_in_integers"));
        assertFalse(BEYOND_SMALL_TARGET.matcher(text).find());
    }

    private static void addCaller(Module module, Function builtin) {
        Function caller =
                module.addFunction(
                        "call" + builtin.name(), builtin.returnType(), builtin.parameterTypes());
        var builder = new Builder(caller.addBlock());
        builder.ret(builder.call(builtin, caller.params().toArray(new Value[0])));
    }

    /** What a kernel pays for on the cpu device: each branch, and each division or root. */
    @ParameterizedTest
    @CsvSource({
        "exp(x), 0, 0",
        "tanh(x), 0, 1",
        "sinh(x), 0, 0",
        "erf(x), 0, 1",
        "erfc(x), 0, 1",
        "acos(x), 0, 1",
        "'atan2(x, y)', 0, 1",
        "cbrt(x), 0, 0",
        "log(x), 1, 0",
        "sin(x), 1, 0",
        "cos(x), 1, 0",
        "'powr(x, y)', 2, 1",
        "'pow(x, y)', 3, 1",
        "'length((float3)(x, y, 1))', 1, 2"
    })
    void commonFunctionsAreNearlyStraightLines(String call, int branches, int divisions) {
        String source =
                "kernel void k(global float *out, float x, float y) { *out = " + call + "; }";
        var library = new Library(Features.ALL);
        Module module = new Compiler(Features.ALL).compile(source, "").module();

        library.link(module);
        new PassDriver().run(Pipeline.afterLinking(), module);

        String text = IrPrinter.print(module.kernels().getFirst());
        assertEquals(branches, count(text, "br i1"), text);
        assertEquals(divisions, count(text, "fdiv|llvm.sqrt"), text);
    }

    private static long count(String text, String pattern) {
        return Pattern.compile(pattern).matcher(text).results().count();
    }
}
