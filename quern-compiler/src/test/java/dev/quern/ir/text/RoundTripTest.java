package dev.quern.ir.text;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.compiler.Compiler;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

class RoundTripTest {
    private static Module resource(String name) throws IOException {
        try (InputStream in = RoundTripTest.class.getResourceAsStream(name)) {
            return IrReader.read(Source.of(name, new String(in.readAllBytes(), UTF_8)));
        }
    }

    private static Module compiled() {
        Source header = Source.of("caf\u00e9 \"x\".h", "float twice(float x) { return 2 * x; }\n");
        Source main =
                Source.of(
                        "main.cl",
                        """
                        typedef struct { char tag; union { float3 v; long n[2]; } u; } Item;
                        __attribute__((reqd_work_group_size(8, 1, 1)))
                        kernel void k(global const Item *restrict items, Item one, uchar3 c,
                                      local volatile int *scratch, read_only image2d_t picture,
                                      sampler_t how, global float *out) {
                            #pragma unroll
                            for (int i = 0; i < 4; i++) out[i] = twice(items[i].u.v.y + one.tag);
                        }
                        """);
        return new Compiler(Features.ALL)
                .compile(List.of(header, main), BuildOptions.NONE, IncludeResolver.none())
                .module();
    }

    private static Module reread(Module module) {
        return IrReader.read(Source.of("printed.ll", IrPrinter.print(module)));
    }

    /** Has LLVM parse and verify the text, and gives LLVM's own printing of it. */
    private static String throughLlvm(String text) throws IOException, InterruptedException {
        Process opt;
        try {
            opt =
                    new ProcessBuilder("opt-19", "-S", "-passes=verify")
                            .redirectErrorStream(true)
                            .start();
        } catch (IOException e) {
            if ("true".equals(System.getenv("CI"))) throw e;
            return abort("opt-19 is not installed");
        }
        try (OutputStream in = opt.getOutputStream()) {
            in.write(text.getBytes(UTF_8));
        }
        String output = new String(opt.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, opt.waitFor(), output);
        assertFalse(output.contains("warning:"), output);
        // It may say that it has no code generator for SPIR.
        return output.replaceAll("(?m)^opt-19: WARNING.*", "");
    }

    @Test
    void theSamplesHoldEveryOperation() throws IOException {
        var missing = EnumSet.allOf(Op.class);
        for (String name : List.of("host-operations.ll", "device-operations.ll")) {
            for (Function fn : resource(name).functions()) {
                for (Inst inst : fn.instructions()) missing.remove(inst.op());
            }
        }
        assertEquals(Set.of(), missing);
    }

    @Test
    void printedTextReadsBackTheSame() throws IOException {
        for (Module module :
                List.of(
                        resource("host-operations.ll"),
                        resource("device-operations.ll"),
                        compiled())) {
            assertEquals(IrPrinter.print(module), IrPrinter.print(reread(module)));
        }
    }

    @Test
    void llvmAcceptsTheTextAndItsOwnPrintingReadsBack() throws Exception {
        for (Module module :
                List.of(
                        resource("host-operations.ll"),
                        resource("device-operations.ll"),
                        compiled())) {
            Module back = IrReader.read(Source.of("llvm.ll", throughLlvm(IrPrinter.print(module))));
            for (Function fn : module.functions()) {
                assertEquals(operations(fn), operations(back.function(fn.name())));
            }
        }
    }

    private static List<String> operations(Function fn) {
        return fn.instructions().stream()
                .map(i -> i.op() + " " + i.flags() + " " + i.location())
                .toList();
    }

    @Test
    void kernelInterfacesAndLocationsSurvive() {
        Module module = compiled();
        Module back = reread(module);
        assertEquals(module.function("k").kernelInfo(), back.function("k").kernelInfo());
        for (Function fn : module.functions()) {
            assertEquals(fn.location(), back.function(fn.name()).location());
            assertEquals(operations(fn), operations(back.function(fn.name())));
        }
    }

    @Test
    void dataAndNanPayloadsSurvive() throws IOException {
        Module module = reread(resource("host-operations.ll"));
        Global bytes = module.global("bytes");
        assertArrayEquals(new byte[] {'a', '"', '\\', 0, -1, 'z'}, bytes.data());
        assertEquals("caf\u00e9", bytes.sourceName());
        assertEquals(
                new Global.Address(4, bytes, 3), module.global("two words").addresses().getFirst());
        assertEquals(64, module.global("table").size());
        var factor = (Constant) module.function("floats").instructions().get(3).operand(1);
        assertEquals(0x7f800001, ((Constant.Scalar) factor.lane(0)).bits());
    }

    @Test
    void textForTheJitHasNoPoisonAndHidesWhatIsNotExported() throws Exception {
        String text =
                IrPrinter.printForJit(
                        resource("host-operations.ll"), Set.of("control"), "nounwind");
        throughLlvm(text);
        for (String word : List.of("undef", "nsw", "nnan", "ninf", "fast", "spir", "quern.")) {
            assertFalse(text.contains(word), word);
        }
        assertTrue(text.contains("define void @control("));
        assertTrue(
                text.contains(
                        "define internal i32 @q.integers(i32 %v0, i32 %v1) alwaysinline nounwind"));
        assertEquals(3, text.lines().filter(line -> line.contains("= freeze")).count());
    }
}
