package dev.quern.cpu.jit;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;

/**
 * Lets LLVM share a process with another release of it, such as a Vulkan driver's. GCC marks the
 * static members of templates as unique, and glibc then gives all libraries one copy of each,
 * whatever their versions. Two LLVMs with one registry of passes crash.
 */
final class UniqueSymbols {
    /** The magic number, 64 bits and little-endian. */
    private static final long ELF_64 = 0x0102_464c457fL;

    private static final int HEADER_SIZE = 64;
    private static final int SECTION_SIZE = 64;
    private static final int SYMBOL_SIZE = 24;
    private static final int DYNAMIC_SYMBOLS = 11;
    private static final int WEAK = 2;
    private static final int UNIQUE = 10;

    private UniqueSymbols() {}

    /** Makes a library's unique symbols weak, as clang would have. Other formats have none. */
    static void weaken(Path library) throws IOException {
        try (var file = new RandomAccessFile(library.toFile(), "rw")) {
            ByteBuffer header = read(file, 0, HEADER_SIZE);
            if ((header.getLong(0) & 0xffff_ffffffffL) != ELF_64) return;
            long sections = header.getLong(0x28);
            for (long i = 0; i < header.getChar(0x3c); i++) {
                ByteBuffer section = read(file, sections + i * SECTION_SIZE, SECTION_SIZE);
                if (section.getInt(4) == DYNAMIC_SYMBOLS)
                    weaken(file, section.getLong(0x18), Math.toIntExact(section.getLong(0x20)));
            }
        }
    }

    private static void weaken(RandomAccessFile file, long start, int size) throws IOException {
        ByteBuffer symbols = read(file, start, size);
        // A symbol's fifth byte has its binding above its type.
        for (int info = 4; info < size; info += SYMBOL_SIZE) {
            if ((symbols.get(info) >> 4 & 0xf) != UNIQUE) continue;
            file.seek(start + info);
            file.write(WEAK << 4 | (symbols.get(info) & 0xf));
        }
    }

    private static ByteBuffer read(RandomAccessFile file, long start, int size) throws IOException {
        var bytes = new byte[size];
        file.seek(start);
        file.readFully(bytes);
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
