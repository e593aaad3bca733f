package dev.quern.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * A named, immutable text, or a module of SPIR-V. A text has no byte order mark, and its lines end
 * in {@code \n}.
 */
public final class Source {
    private static final int BITCODE_MAGIC = 0x4243C0DE;
    private static final int WRAPPED_BITCODE_MAGIC = 0xDEC0170B;
    private static final int SPIRV_MAGIC = 0x07230203;

    private final String name;
    private final String text;
    private final int[] lineStarts;
    private final int firstLine;
    private final @Nullable Span includedFrom;
    private final byte @Nullable [] spirv;
    private final Map<Integer, Long> specialization;

    private Source(
            String name,
            String text,
            int[] lineStarts,
            int firstLine,
            @Nullable Span includedFrom) {
        this(name, text, lineStarts, firstLine, includedFrom, null, Map.of());
    }

    private Source(
            String name,
            String text,
            int[] lineStarts,
            int firstLine,
            @Nullable Span includedFrom,
            byte @Nullable [] spirv,
            Map<Integer, Long> specialization) {
        this.name = name;
        this.text = text;
        this.lineStarts = lineStarts;
        this.firstLine = firstLine;
        this.includedFrom = includedFrom;
        this.spirv = spirv;
        this.specialization = specialization;
    }

    /** A source whose name appears in diagnostics and anchors its relative includes. */
    public static Source of(String name, String text) {
        String unmarked = text.startsWith("\uFEFF") ? text.substring(1) : text;
        String clean =
                unmarked.indexOf('\r') < 0
                        ? unmarked
                        : unmarked.replace("\r\n", "\n").replace('\r', '\n');
        return new Source(name, clean, lineStarts(clean), 1, null);
    }

    /** A module of SPIR-V with the {@code Kernel} capability. Its text is empty. */
    public static Source ofSpirv(String name, byte[] module) {
        return new Source(name, "", lineStarts(""), 1, null, module.clone(), Map.of());
    }

    /**
     * Reads a file, and {@linkplain #decode decodes} it.
     *
     * @throws BuildException if the file is too long to be a program
     */
    public static Source read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return read(file.toString(), in);
        }
    }

    /** The same, for the rest of a stream, which stays open. */
    public static Source read(String name, InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(Limits.CHARACTERS + 1);
        if (bytes.length > Limits.CHARACTERS)
            throw new BuildException(
                    "'" + name + "' is longer than " + Limits.CHARACTERS + " bytes");
        return decode(name, bytes);
    }

    /**
     * The source in a file's bytes. Text is UTF-8, though bytes of another encoding are harmless
     * inside comments. An object gives its IR. So does LLVM bitcode, which takes {@code quern-cpu}
     * on the class path. SPIR-V is known by its first word, or by a name that ends in {@code .spv}.
     *
     * @throws IOException if the bytes are a damaged object, or bitcode that cannot be read
     */
    public static Source decode(String name, byte[] bytes) throws IOException {
        if (ObjectContainer.isPacked(bytes)) return of(name, ObjectContainer.unpack(name, bytes));
        if (name.endsWith(".bc") && bytes.length < Integer.BYTES)
            throw ObjectContainer.damaged(name, "it ends within its header");
        int magic = bytes.length < Integer.BYTES ? 0 : ByteBuffer.wrap(bytes).getInt();
        if (magic == SPIRV_MAGIC
                || magic == Integer.reverseBytes(SPIRV_MAGIC)
                || name.endsWith(".spv")) return ofSpirv(name, bytes);
        if (magic != BITCODE_MAGIC && magic != WRAPPED_BITCODE_MAGIC)
            return of(name, new String(bytes, UTF_8));
        return of(name, Disassembler.textOf(name, bytes)).asLlvmIr();
    }

    private static int[] lineStarts(String text) {
        int[] starts = new int[16];
        int count = 1;
        for (int end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) {
            if (count == starts.length) starts = Arrays.copyOf(starts, 2 * count);
            starts[count++] = end + 1;
        }
        return Arrays.copyOf(starts, count);
    }

    public String name() {
        return name;
    }

    /** Whether this is an object, or a text whose name ends as that of LLVM IR does. */
    public boolean isLlvmIr() {
        return !isSpirv() && (name.endsWith(".ll") || name.endsWith(".bc") || isObject());
    }

    public boolean isSpirv() {
        return spirv != null;
    }

    /** Whether this is not OpenCL C, but LLVM IR or SPIR-V. */
    public boolean isIr() {
        return isSpirv() || isLlvmIr();
    }

    /**
     * A copy of the module's bytes.
     *
     * @throws IllegalStateException if this is not SPIR-V
     */
    public byte[] spirv() {
        if (spirv == null) throw new IllegalStateException(name + " is not SPIR-V");
        return spirv.clone();
    }

    /**
     * The same module, with a value for one of its specialization constants. A build fails if the
     * module has none of that id.
     *
     * @param id the constant's {@code SpecId}
     * @param bits an integer, the bits of a floating-point number, or 0 or 1 for a boolean
     * @throws IllegalStateException if this is not SPIR-V
     */
    public Source specialized(int id, long bits) {
        if (spirv == null) throw new IllegalStateException(name + " is not SPIR-V");
        var values = new TreeMap<>(specialization);
        values.put(id, bits);
        return new Source(
                name,
                text,
                lineStarts,
                firstLine,
                null,
                spirv,
                Collections.unmodifiableMap(values));
    }

    /** The values that {@link #specialized} has given, by id. */
    public Map<Integer, Long> specialization() {
        return specialization;
    }

    /** The same text, under a name that makes it LLVM IR. SPIR-V stays as it is. */
    public Source asLlvmIr() {
        return isIr() ? this : of(name + ".ll", text);
    }

    /** Whether this is the IR of a separately compiled object or library. */
    public boolean isObject() {
        return text.startsWith(ObjectContainer.HEADING);
    }

    public String text() {
        return text;
    }

    /** The directive that included this text, or null for a source given by the user. */
    public @Nullable Span includedFrom() {
        return includedFrom;
    }

    /** The same text, as included by a directive. */
    public Source includedAt(Span directive) {
        return new Source(name, text, lineStarts, firstLine, directive);
    }

    /** The same text under another name, numbered so that {@code offset} is on {@code line}. */
    public Source renumbered(String newName, int offset, int line) {
        return new Source(newName, text, lineStarts, line - lineIndex(offset), includedFrom);
    }

    /** The line that holds an offset, counted from 1. */
    public int line(int offset) {
        return firstLine + lineIndex(offset);
    }

    /** The column of an offset, counted from 1. */
    public int column(int offset) {
        return offset - lineStarts[lineIndex(offset)] + 1;
    }

    /** The text of the line that holds an offset, without its line end. */
    public String lineText(int offset) {
        int index = lineIndex(offset);
        int end = index + 1 < lineStarts.length ? lineStarts[index + 1] - 1 : text.length();
        return text.substring(lineStarts[index], end);
    }

    private int lineIndex(int offset) {
        int found = Arrays.binarySearch(lineStarts, offset);
        return found >= 0 ? found : -found - 2;
    }

    @Override
    public String toString() {
        return name;
    }
}
