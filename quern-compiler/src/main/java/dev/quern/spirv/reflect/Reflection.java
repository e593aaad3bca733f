package dev.quern.spirv.reflect;

import dev.quern.source.BuildException;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * What a SPIR-V module tells its host.
 *
 * @param version the SPIR-V version, such as {@code 1.5}
 * @param capabilities the numbers of the capabilities that it declares
 * @param entries in module order; ArgumentInfo instructions are merged into their arguments
 */
public record Reflection(String version, List<Integer> capabilities, List<Entry> entries) {
    public Reflection {
        capabilities = List.copyOf(capabilities);
        entries = List.copyOf(entries);
    }

    /**
     * Reads a module in either byte order. One without reflection has no entries.
     *
     * @throws BuildException if the bytes are not SPIR-V, or its reflection is malformed
     */
    public static Reflection read(byte[] module) {
        return new ReflectionReader().read(module);
    }

    /** The names of the kernels. */
    public List<String> kernels() {
        var names = new ArrayList<String>();
        for (Entry entry : entries) {
            if (entry.op() == ReflectionOp.KERNEL) names.add(entry.text(Field.KERNEL));
        }
        return names;
    }

    /** The bytes of an entry that has data, along with any that continue them. */
    public byte[] data(Entry entry) {
        var bytes = new ByteArrayOutputStream();
        bytes.writeBytes(HexFormat.of().parseHex(entry.text(Field.DATA)));
        for (Entry next : entries.subList(entries.indexOf(entry) + 1, entries.size())) {
            if (!next.has(Field.DATA)) continue;
            if (next.op() != ReflectionOp.MORE_DATA) break;
            bytes.writeBytes(HexFormat.of().parseHex(next.text(Field.DATA)));
        }
        return bytes.toByteArray();
    }

    /** The entries that concern a launch of one kernel: its own, and the whole module's. */
    public List<Entry> entriesFor(String kernel) {
        var found = new ArrayList<Entry>();
        for (Entry entry : entries) {
            if (!entry.has(Field.KERNEL) || entry.text(Field.KERNEL).equals(kernel)) {
                found.add(entry);
            }
        }
        return found;
    }
}
