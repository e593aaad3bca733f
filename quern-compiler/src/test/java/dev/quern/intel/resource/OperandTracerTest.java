package dev.quern.intel.resource;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.analysis.image.ImageUse;
import dev.quern.analysis.image.OperandTracer;
import dev.quern.analysis.image.Origin;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.text.IrReader;
import dev.quern.source.Source;

import org.junit.jupiter.api.Test;

import java.util.List;

class OperandTracerTest {
    private static final Origin FIRST = new Origin.Argument(0);
    private static final Origin SECOND = new Origin.Argument(1);

    @Test
    void operandsAreFollowedThroughHelpersAndVariables() {
        ImageUses uses =
                Analyses.of(
                                """
                                constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
                                float4 inner(image2d_t i, sampler_t s) { return read_imagef(i, s, (int2) 0); }
                                __attribute__((noinline))
                                float4 outer(sampler_t s, image2d_t i) { sampler_t t = s; return inner(i, t); }
                                kernel void k(image2d_t a, sampler_t s, image2d_t b, global float4 *out) {
                                    out[0] = outer(s, b);
                                    out[1] = outer(edge, a);
                                }
                                """)
                        .uses();
        assertEquals(
                List.of(List.of(2), List.of(0)),
                uses.all().stream().map(ImageUse::images).toList());
        assertEquals(
                List.of(SECOND, new Origin.Literal(0x12)),
                uses.all().stream().map(ImageUse::sampler).toList());
    }

    @Test
    void aLoopPhiWithOneOriginHasThatOrigin() {
        String body =
                """
                  br label %loop
                loop:
                  %r = phi SAMPLER [ %a, %entry ], [ %r, %loop ]
                  br i1 %c, label %loop, label %done
                done:
                """;
        assertEquals(List.of(FIRST), trace(body));
    }

    @Test
    void aSelectHasBothOrigins() {
        assertEquals(List.of(FIRST, SECOND), trace("%r = select i1 %c, SAMPLER %a, SAMPLER %b"));
    }

    @Test
    void membersOfACopiedStructAreToldApart() {
        String body =
                """
                %pair = alloca [16 x i8], align 8
                %copy = alloca [16 x i8], align 8
                %second = getelementptr i8, ptr %pair, i64 8
                store SAMPLER %a, ptr %pair, align 8
                store SAMPLER %b, ptr %second, align 8
                call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %pair, i64 16, i1 false)
                %at = getelementptr i8, ptr %copy, i64 OFFSET
                %r = load SAMPLER, ptr %at, align 8
                """;
        assertEquals(List.of(FIRST), trace(body.replace("OFFSET", "0")));
        assertEquals(List.of(SECOND), trace(body.replace("OFFSET", "8")));
        assertEquals(2, trace(body.replace("OFFSET", "%n")).size());
    }

    @Test
    void aVariableWhoseAddressEscapesHasNoOrigin() {
        String body =
                """
                %variable = alloca [8 x i8], align 8
                store SAMPLER %a, ptr %variable, align 8
                store ptr %variable, ptr %p, align 8
                %r = load SAMPLER, ptr %variable, align 8
                """;
        assertEquals(List.of(), trace(body));
    }

    @Test
    void aFailureNamesTheOperandAndItsLine() {
        String source =
                """
                sampler_t pick(int n, sampler_t a, sampler_t b) { if (n) return a; return b; }
                kernel void k(image2d_t image, sampler_t fine, sampler_t coarse, global float4 *o) {
                    *o = read_imagef(image, pick(get_global_id(0), fine, coarse), (int2) 0);
                }
                """;
        assertEquals(
                "<source>:3:10: error: the sampler of 'read_imagef' (argument 2) must be known at"
                        + " compile time, but may be 'fine' or 'coarse'",
                Analyses.of(source).uses().problems().getFirst().toString());
    }

    /** The origins of {@code %r}. */
    private static List<Origin> trace(String body) {
        String text =
                """
                declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
                define SAMPLER @f(SAMPLER %%a, SAMPLER %%b, i1 %%c, i64 %%n, ptr %%p) {
                entry:
                %s
                  ret SAMPLER %%r
                }
                """
                        .formatted(body)
                        .replace("SAMPLER", "target(\"spirv.Sampler\")");
        Function function = IrReader.read(Source.of("f.ll", text)).function("f");
        for (Inst inst : function.instructions()) {
            if (inst.op() == Op.RET) return OperandTracer.trace(inst.operand(0));
        }
        throw new AssertionError(text);
    }
}
