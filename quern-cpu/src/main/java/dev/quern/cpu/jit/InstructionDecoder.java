package dev.quern.cpu.jit;

import dev.quern.cpu.jit.LlvmApi.Fn1;
import dev.quern.cpu.jit.LlvmApi.Fn5;
import dev.quern.cpu.jit.LlvmApi.Fn6;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Turns the host's machine code back into assembly, on the thread that made it. */
public final class InstructionDecoder implements AutoCloseable {
    /** One instruction, with a space after its mnemonic. */
    public record Decoded(int size, String text) {}

    private static final int LONGEST_TEXT = 256;

    private final Llvm llvm;
    private final Arena arena = Arena.ofConfined();
    private final MemorySegment text = arena.allocate(LONGEST_TEXT);
    private final long context;

    public InstructionDecoder(Llvm llvm) {
        this.llvm = llvm;
        llvm.initialize(List.of("Disassembler"));
        context =
                llvm.call(
                        Fn5.LLVMCreateDisasm,
                        arena.allocateFrom(llvm.triple).address(),
                        0,
                        0,
                        0,
                        0);
    }

    /** The instruction at an address, which ends no later than {@code end}. */
    public Decoded decode(long address, long end) {
        long size =
                llvm.call(
                        Fn6.LLVMDisasmInstruction,
                        context,
                        address,
                        end - address,
                        address,
                        text.address(),
                        LONGEST_TEXT);
        if (size == 0) return new Decoded(Llvm.IS_ARM ? 4 : 1, "(unknown)");
        return new Decoded(
                (int) size, String.join(" ", text.getString(0).strip().split("\\s+", -1)));
    }

    @Override
    public void close() {
        llvm.call(Fn1.LLVMDisasmDispose, context);
        arena.close();
    }
}
