package dev.quern.cpu.jit;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;

/** The process that {@link LlvmDisassembler} starts. It may use no other class of Quern's. */
final class DisassemblerProcess {
    static final String INPUT = "input.bc";

    /** The text, or LLVM's reason for refusing. */
    static final String OUTPUT = "output.ll";

    static final int REFUSED = 65;

    private DisassemblerProcess() {}

    /** The one argument is LLVM's library. The files are in the working directory. */
    public static void main(String[] args) throws Throwable {
        Arena arena = Arena.global();
        SymbolLookup llvm = SymbolLookup.libraryLookup(Path.of(args[0]), arena);
        MemorySegment bitcode = arena.allocateFrom(JAVA_BYTE, Files.readAllBytes(Path.of(INPUT)));
        MemorySegment name = arena.allocateFrom("bitcode");
        var copy = FunctionDescriptor.of(ADDRESS, ADDRESS, JAVA_LONG, ADDRESS);
        var parse = FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS);
        var print = FunctionDescriptor.of(ADDRESS, ADDRESS);
        Object buffer =
                call(
                        llvm,
                        "LLVMCreateMemoryBufferWithMemoryRangeCopy",
                        copy,
                        bitcode,
                        bitcode.byteSize(),
                        name);
        MemorySegment module = arena.allocate(ADDRESS);
        MemorySegment message = arena.allocate(ADDRESS);
        boolean failed = (int) call(llvm, "LLVMParseBitcode", parse, buffer, module, message) != 0;
        Object result =
                failed
                        ? message.get(ADDRESS, 0)
                        : call(llvm, "LLVMPrintModuleToString", print, module.get(ADDRESS, 0));
        var text = (MemorySegment) result;
        Files.writeString(Path.of(OUTPUT), text.reinterpret(Long.MAX_VALUE).getString(0));
        System.exit(failed ? REFUSED : 0);
    }

    private static Object call(
            SymbolLookup llvm, String name, FunctionDescriptor type, Object... arguments)
            throws Throwable {
        return Linker.nativeLinker()
                .downcallHandle(llvm.findOrThrow(name), type)
                .invokeWithArguments(arguments);
    }
}
