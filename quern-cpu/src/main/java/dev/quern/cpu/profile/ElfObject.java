package dev.quern.cpu.profile;

import dev.quern.cpu.jit.MachineCode;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An object file that LLVM wrote for a kernel: 64-bit ELF, with its code in one section. */
final class ElfObject {
    /** A function, at an offset in the code. */
    record Symbol(String name, int start, int size, boolean isGlobal) {
        int end() {
            return start + size;
        }

        /** Without the prefixes that keep the program's names apart from LLVM's. */
        String sourceName() {
            return name.replaceFirst("^(q\\.)?(f\\.)?", "");
        }
    }

    // Offsets in the file's header, a section's header, a symbol and a relocation.
    private static final int E_SHOFF = 40;
    private static final int E_SHNUM = 60;
    private static final int E_SHSTRNDX = 62;
    private static final int SH_OFFSET = 24;
    private static final int SH_SIZE = 32;
    private static final int ST_INFO = 4;
    private static final int ST_VALUE = 8;
    private static final int ST_SIZE = 16;
    private static final int R_ADDEND = 16;

    private static final int HEADER_BYTES = 64;
    private static final int ENTRY_BYTES = 24;
    private static final int STT_FUNC = 2;

    private final Map<String, ByteBuffer> sections = new HashMap<>();
    private final List<Symbol> functions = new ArrayList<>();

    ElfObject(byte[] bytes) {
        ByteBuffer file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int headers = file.getInt(E_SHOFF);
        ByteBuffer names = contents(file, headers + HEADER_BYTES * file.getShort(E_SHSTRNDX));
        for (int i = 0; i < file.getShort(E_SHNUM); i++) {
            int header = headers + HEADER_BYTES * i;
            sections.put(string(names, file.getInt(header)), contents(file, header));
        }
        ByteBuffer symbols = section(".symtab");
        for (int at = 0; at < symbols.limit(); at += ENTRY_BYTES) {
            int info = symbols.get(at + ST_INFO);
            if ((info & 0xF) != STT_FUNC) continue;
            String name = string(section(".strtab"), symbols.getInt(at));
            functions.add(
                    new Symbol(
                            name,
                            symbols.getInt(at + ST_VALUE),
                            symbols.getInt(at + ST_SIZE),
                            info >> 4 != 0));
        }
        functions.sort(Comparator.comparingInt(Symbol::start));
    }

    private static ByteBuffer contents(ByteBuffer file, int header) {
        return file.slice(file.getInt(header + SH_OFFSET), file.getInt(header + SH_SIZE));
    }

    private static String string(ByteBuffer table, int offset) {
        return MemorySegment.ofBuffer(table).getString(offset);
    }

    /** Empty if there is none of this name. */
    ByteBuffer section(String name) {
        return sections.getOrDefault(name, ByteBuffer.allocate(0))
                .duplicate()
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    /** What the linker is to add at each offset in a section. */
    Map<Integer, Integer> addends(String section) {
        ByteBuffer relocations = section(".rela" + section);
        var addends = new HashMap<Integer, Integer>();
        for (int at = 0; at < relocations.limit(); at += ENTRY_BYTES)
            addends.put(relocations.getInt(at), relocations.getInt(at + R_ADDEND));
        return addends;
    }

    /** In order of address. */
    List<Symbol> functions() {
        return functions;
    }

    /** Where this object's code starts, among those that were linked. */
    long addressIn(MachineCode code) {
        Symbol known = functions.stream().filter(Symbol::isGlobal).findFirst().orElseThrow();
        return code.addressOf(known.name()) - known.start();
    }
}
