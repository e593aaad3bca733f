package dev.quern.intel.igc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.ir.syntax.ModuleParser;
import dev.quern.ir.syntax.ModuleSyntax;
import dev.quern.ir.text.IrReader;
import dev.quern.options.BuildOptions;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;

class IgcProfileTest {
    private static List<String> violations(String text) {
        ModuleSyntax syntax = ModuleParser.parse(Source.of("a.ll", text));
        var faults = new ArrayList<>(IrReader.faults(syntax));
        faults.addAll(new IgcProfile().check(syntax));
        return faults.stream()
                .map(fault ->
                        fault.line()
                                + ": "
                                + fault.message().replace("the igc profile has no ", ""))
                .toList();
    }

    /** As {@link #violations}, for text that LLVM is first made to accept. */
    private static List<String> judged(String text) {
        Tool.of("opt-19", "-passes=verify", "-disable-output").input(text).run().output();
        return violations(text);
    }

    @Test
    void reportsEveryViolationWithItsFunctionAndLine() {
        assertEquals(
                List.of(
                        "2: in @table: floating-point type x86_fp80",
                        "3: in @wide: floating-point type fp128",
                        "4: in @wide: floating-point type fp128",
                        "5: in @wide: floating-point type fp128",
                        "8: in @other: vector of the size of <17 x float>",
                        "9: in @other: intrinsic llvm.exp.f32",
                        "10: in @other: instruction 'atomicrmw'",
                        "11: in @other: instruction 'cmpxchg'",
                        "12: in @other: instruction 'fence'",
                        "13: in @other: vector of the size of <vscale x 4 x i32>",
                        "14: in @other: floating-point type x86_fp80",
                        "15: in @other: intrinsic llvm.vector.reduce.add.v4i32",
                        "16: in @other: instruction 'va_arg'"),
                judged(
                        """
                        %pair = type { i32, [2 x x86_fp80] }
                        @table = global %pair { i32 1, [2 x x86_fp80] [x86_fp80 0xK3FFF8000000000000000, x86_fp80 undef] }
                        define fp128 @wide(fp128 %x) {
                          %y = fadd fp128 %x, 0xL00000000000000003FFF000000000000
                          ret fp128 %y
                        }
                        define void @other(ptr %p, float %x) {
                          %a = load <17 x float>, ptr %p
                          %b = call float @llvm.exp.f32(float %x)
                          %c = atomicrmw nand ptr %p, i32 1 monotonic
                          %d = cmpxchg weak ptr %p, i32 0, i32 1 syncscope("agent") acq_rel monotonic, align 4
                          fence acquire
                          %e = load <vscale x 4 x i32>, ptr %p
                          %f = alloca %pair
                          %g = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> zeroinitializer)
                          %h = va_arg ptr %p, i32
                          ret void
                        }
                        """));
    }

    @Test
    void judgesExceptionsAndIndirectBranches() {
        assertEquals(
                List.of(
                        "3: in @f: instruction 'invoke'",
                        "6: in @f: instruction 'indirectbr'",
                        "8: in @f: instruction 'landingpad'",
                        "11: in @f: instruction 'resume'"),
                judged(
                        """
                        declare i32 @g(...)
                        define void @f() personality ptr @g {
                          %r = invoke i32 (...) @g(i32 1)
                                  to label %next unwind label %pad
                        next:
                          indirectbr ptr blockaddress(@f, %end), [label %end]
                        pad:
                          %e = landingpad { ptr, i32 }
                                  cleanup
                                  catch ptr null
                          resume { ptr, i32 } %e
                        end:
                          ret void
                        }
                        """));
    }

    @Test
    void acceptsWhatIsInTheProfileThoughQuernHasNoUseForIt() {
        assertEquals(
                List.of(),
                judged(
                        """
                        target triple = "spir64"
                        $c = comdat any
                        declare <17 x i32> @llvm.genx.GenISA.anything()
                        define { i4096, bfloat } @f(ptr addrspace(131072) %p, ptr %callee, <7 x half> %v) comdat($c) {
                          %a = load <64 x i8>, ptr addrspace(131072) %p
                          %b = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 1, i32 2)
                          %c = call <17 x i32> @llvm.genx.GenISA.anything()
                          %d = frem <7 x half> %v, %v
                          call void %callee(ptr @f)
                          %e = call { i4096, bfloat } @f(ptr addrspace(131072) %p, ptr null, <7 x half> %d)
                          ret { i4096, bfloat } %e
                        }
                        """));
    }

    @Test
    void anAllocaMayBeInAnyBlock() {
        assertEquals(
                List.of(),
                judged("define void @f() {\nbr label %a\na:\n%p = alloca i8\nret void\n}"));
    }

    @Test
    void checksSsaFormOutsideTheProfileToo() {
        assertEquals(
                List.of(
                        "8: in @f: this phi has no input from entry",
                        "9: in @f: this fneg uses %a, which does not dominate it",
                        "5: in @f: floating-point type fp128",
                        "9: in @f: floating-point type fp128"),
                violations(
                        """
                        define void @f(i1 %c) {
                        entry:
                          br i1 %c, label %side, label %join
                        side:
                          %a = fpext float 1.0 to fp128
                          br label %join
                        join:
                          %p = phi i32 [ 1, %side ]
                          %b = fneg fp128 %a
                          ret void
                        }
                        """));
    }

    @Test
    void legalisingLeavesNoViolation() {
        Source source =
                Source.of(
                        "k.ll",
                        """
                        define spir_kernel void @k(ptr addrspace(1) %p, float %x, i32 %n) {
                          %a = call float @llvm.fmuladd.f32(float %x, float %x, float %x)
                          %b = call float @llvm.rint.f32(float %a)
                          %c = call float @llvm.exp.f32(float %b)
                          %d = atomicrmw fadd ptr addrspace(1) %p, float %c seq_cst
                          %e = call i32 @llvm.cttz.i32(i32 %n, i1 false)
                          %f = atomicrmw umax ptr addrspace(1) %p, i32 %e seq_cst
                          fence seq_cst
                          %g = cmpxchg ptr addrspace(1) %p, i32 %f, i32 %n seq_cst seq_cst
                          %h = load <17 x float>, ptr addrspace(1) %p
                          %i = fneg <17 x float> %h
                          store <17 x float> %i, ptr addrspace(1) %p
                          ret void
                        }
                        """);
        assertEquals(7, judged(exported(source, false)).size());
        String legal = exported(source, true);
        assertEquals(List.of(), judged(legal));
        assertTrue(legal.contains("@_Z16atomic_fetch_maxPU3AS1VU7_Atomicjj("), legal);
    }

    private static String exported(Source source, boolean forIgc) {
        Target target = Target.llvm(64, forIgc);
        return new String(
                Quern.compile(List.of(source), BuildOptions.NONE, IncludeResolver.none(), target)
                        .bytes(),
                UTF_8);
    }
}
