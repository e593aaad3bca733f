package dev.quern.cpu.jit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;

/**
 * Edits Quern's copy of LLVM so that it can share a process with anything, such as the LLVM of a
 * Vulkan driver or of the host program. Two LLVMs with one registry of passes crash.
 */
final class Isolation {
    /** The magic number, 64 bits and little-endian. */
    private static final long ELF_64 = 0x0102_464c457fL;

    private static final int HEADER_SIZE = 64;
    private static final int SECTION_SIZE = 64;
    private static final int DYNAMIC = 6;
    private static final int DYNAMIC_SYMBOLS = 11;
    private static final int ENTRY_SIZE = 16;
    private static final int SONAME = 14;

    // A symbol's size, and where its fields are.
    private static final int SYMBOL_SIZE = 24;
    private static final int INFO = 4;
    private static final int VISIBILITY = 5;
    private static final int SECTION = 6;

    private static final int WEAK = 2;
    private static final int UNIQUE = 10;
    private static final int HIDDEN = 2;

    private final RandomAccessFile file;
    private final ByteBuffer header;

    /** An ELF file that is cut short, or is some other library. */
    static final class NotLlvm extends RuntimeException {
        NotLlvm(String reason) {
            super(reason);
        }
    }

    private Isolation(RandomAccessFile file) throws IOException {
        this.file = file;
        header = view(read(0, HEADER_SIZE));
    }

    /** Does nothing to formats other than ELF, whose libraries keep to themselves. */
    static void apply(Path library) throws IOException {
        try (var file = new RandomAccessFile(library.toFile(), "rw")) {
            if (file.length() >= HEADER_SIZE) new Isolation(file).editSections();
        }
    }

    private void editSections() throws IOException {
        if ((header.getLong(0) & 0xffff_ffffffffL) != ELF_64) return;
        for (int i = 0; i < header.getChar(0x3c); i++) {
            ByteBuffer section = section(i);
            int type = section.getInt(4);
            if (type != DYNAMIC && type != DYNAMIC_SYMBOLS) continue;
            byte[] contents = contents(section);
            if (type == DYNAMIC) {
                rename(view(contents));
            } else {
                var names = new String(contents(section(section.getInt(0x28))), ISO_8859_1);
                hideInternals(view(contents), names);
                dropDestructors(view(contents), names);
            }
            file.seek(section.getLong(0x18));
            file.write(contents);
        }
    }

    /** Takes "lib" off the library's name, or a host that asked for that name would get ours. */
    private static void rename(ByteBuffer entries) {
        for (int at = 0; at < entries.limit(); at += ENTRY_SIZE) {
            if (entries.getLong(at) == SONAME)
                entries.putLong(at + Long.BYTES, entries.getLong(at + Long.BYTES) + "lib".length());
        }
    }

    /**
     * Binds all but the C interface within the library, which also saves looking those symbols up.
     * Of a unique symbol, glibc would give all libraries one copy, whatever their versions.
     */
    private static void hideInternals(ByteBuffer symbols, String names) {
        for (int at = 0; at < symbols.limit(); at += SYMBOL_SIZE) {
            boolean isDefined = symbols.getChar(at + SECTION) != 0;
            if (!isDefined || names.startsWith("LLVM", symbols.getInt(at))) continue;
            symbols.put(at + VISIBILITY, (byte) ((symbols.get(at + VISIBILITY) & ~3) | HIDDEN));
            int info = symbols.get(at + INFO);
            if ((info >> 4 & 0xf) == UNIQUE)
                symbols.put(at + INFO, (byte) (WEAK << 4 | (info & 0xf)));
        }
    }

    /**
     * Makes the registration of a static destructor call a function that does nothing. Otherwise
     * {@code exit} would take LLVM apart under a compilation in flight, and before the host's own
     * exit handlers, which may yet run kernels.
     */
    private static void dropDestructors(ByteBuffer symbols, String names) {
        int register = find("__cxa_atexit", symbols, names);
        int harmless = find("LLVMIsMultithreaded", symbols, names);
        symbols.put(register + INFO, symbols, harmless + INFO, SYMBOL_SIZE - INFO);
        symbols.put(register + VISIBILITY, (byte) HIDDEN);
    }

    private static int find(String name, ByteBuffer symbols, String names) {
        String terminated = name + '\0';
        for (int at = 0; at < symbols.limit(); at += SYMBOL_SIZE) {
            if (names.startsWith(terminated, symbols.getInt(at))) return at;
        }
        throw new NotLlvm("it is not LLVM's library, since it has no symbol " + name);
    }

    private ByteBuffer section(long index) throws IOException {
        return view(read(header.getLong(0x28) + index * SECTION_SIZE, SECTION_SIZE));
    }

    private byte[] contents(ByteBuffer section) throws IOException {
        return read(section.getLong(0x18), section.getLong(0x20));
    }

    private byte[] read(long start, long size) throws IOException {
        if (start < 0 || size < 0 || size > file.length() - start)
            throw new NotLlvm("the file is cut short or damaged");
        var bytes = new byte[Math.toIntExact(size)];
        file.seek(start);
        file.readFully(bytes);
        return bytes;
    }

    private static ByteBuffer view(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
