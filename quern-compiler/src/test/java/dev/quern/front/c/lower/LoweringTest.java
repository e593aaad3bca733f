package dev.quern.front.c.lower;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.compiler.Compiler;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.options.Features;

import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;

/** The shape of the IR, where a kernel's results cannot show it. */
class LoweringTest {
    private static Module lower(String text) {
        return new Compiler(Features.ALL).compile(text, "").module();
    }

    private static List<Inst> instructions(String text, Op op) {
        var found = new ArrayList<Inst>();
        for (Inst inst : lower(text).function("k").instructions()) {
            if (inst.op() == op) found.add(inst);
        }
        return found;
    }

    @Test
    void onlyWhatAKernelReachesIsLowered() {
        Module module =
                lower(
                        """
                        constant int used[] = {1, 2}, unused[] = {3, 4};
                        int dead(int i) { return unused[i]; }
                        int live(int i) { return used[i]; }
                        kernel void k(global int *p) { *p = live(*p); if (0) dead(*p); }
                        """);
        assertEquals(
                List.of("k", "live"), module.functions().stream().map(Function::name).toList());
        assertEquals("[@used]", module.globals().toString());
    }

    @Test
    void aVariableThatNeverChangesNeedsNoMemory() {
        List<Inst> slots =
                instructions(
                        "kernel void k(global int *p) { int a = *p, b = a, t[] = {1, 2}; b++; *p = a + b; }",
                        Op.ALLOCA);
        assertEquals(List.of("b"), slots.stream().map(Inst::name).toList());
    }

    @Test
    void aStoreToOneSharedLaneLeavesTheOthersAlone() {
        String text = "kernel void k(global float4 *p) { p->y = 1; }";
        assertEquals(List.of(), instructions(text, Op.LOAD));
        assertEquals(1, instructions(text, Op.STORE).size());
    }

    @Test
    void thePragmaDecidesWhetherSumsAreFused() {
        String text = "kernel void k(global float *p) { *p = p[1] * p[2] + p[3]; }";
        assertEquals(1, instructions(text, Op.FMULADD).size());
        assertEquals(0, instructions("#pragma OPENCL FP_CONTRACT OFF\n" + text, Op.FMULADD).size());
    }

    @Test
    void codeFromAMacroIsPlacedAtItsUse() {
        String text = "#define SET(p) *p = 1\nkernel void k(global int *p) {\n  SET(p);\n}";
        assertEquals("<source>:3:3", instructions(text, Op.STORE).getFirst().location().toString());
    }
}
