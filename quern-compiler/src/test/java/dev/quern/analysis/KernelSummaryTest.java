package dev.quern.analysis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.ir.Cloner;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.transform.PassAssertions;

import org.junit.jupiter.api.Test;

import java.util.List;

class KernelSummaryTest {
    private final Module module =
            PassAssertions.read(
                    """
                    @tile = internal addrspace(3) global [5 x i8] undef
                    @other = internal addrspace(3) global [64 x i8] undef
                    declare i32 @quern.sub_group_id()
                    define void @small() {
                      %a = alloca [8 x i8]
                      store i8 0, ptr addrspace(3) @tile
                      ret void
                    }
                    define spir_kernel void @large() {
                      %a = alloca [100 x i8]
                      ret void
                    }
                    define spir_kernel void @both() {
                      %a = alloca [16 x i8]
                      call void @small()
                      call spir_kernel void @large()
                      store i8 1, ptr addrspace(3) @tile
                      ret void
                    }
                    define spir_kernel void @lanes() {
                      %id = call i32 @quern.sub_group_id()
                      ret void
                    }
                    define spir_kernel void @scratch(ptr addrspace(3) %p) {
                      ret void
                    }
                    """);

    private KernelSummary of(String kernel) {
        return KernelSummary.of(module.function(kernel));
    }

    @Test
    void privateMemoryIsThatOfTheDeepestChainOfCalls() {
        assertEquals(116, of("both").privateMemory());
        assertEquals(124, of("both").totalPrivateMemory());
    }

    @Test
    void eachLocalVariableThatIsReachedCountsOnce() {
        assertEquals(5, of("both").localMemory(1));
        assertEquals(8, of("both").localMemory(4));
        assertEquals(0, of("large").localMemory(4));
    }

    @Test
    void otherKernelsDoNotCount() {
        assertTrue(of("both").usesAny(Op.BARRIER, Op.STORE));
        assertFalse(of("large").usesAny(Op.STORE));
        assertFalse(of("large").seesGroups());
        assertFalse(of("both").seesSubGroups());
    }

    @Test
    void localMemoryAndSubGroupsRevealGroups() {
        assertTrue(of("both").seesGroups());
        assertTrue(of("scratch").seesGroups());
        assertTrue(of("lanes").seesSubGroups());
        assertTrue(of("lanes").seesGroups());
    }

    @Test
    void anExtractedKernelIsTheOnlyOneOfItsModule() {
        Function copy = Cloner.extractKernel(module.function("both"));
        assertNotSame(module, copy.module());
        assertEquals(List.of(copy), copy.module().kernels());
        assertEquals(
                List.of("both", "small", "large"),
                copy.module().functions().stream().map(Function::name).toList());
        assertEquals(of("both").globals(), KernelSummary.of(copy).globals());
        assertTrue(module.function("large").isKernel());
    }
}
