package dev.quern.cli.data;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.quern.abi.ScalarType;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads versions 1 to 3 of NumPy's file format, and writes version 1. */
public final class Npy {
    private static final String MAGIC = "\u0093NUMPY";
    private static final int LENGTH_OFFSET = 8;
    private static final int ALIGNMENT = 64;
    private static final int LONGEST_HEADER = 1 << 16;

    private Npy() {}

    /**
     * Reads a file in either byte order and either axis order.
     *
     * @throws DataException if the file is malformed, or its elements are not plain numbers
     */
    public static NpyArray read(Path file) throws IOException {
        if (Files.isDirectory(file)) throw new DataException("is a directory").in(file);
        try (FileChannel channel = FileChannel.open(file);
                Arena mapping = Arena.ofConfined()) {
            return parse(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), mapping));
        } catch (DataException e) {
            throw e.in(file);
        }
    }

    /** As {@link #read}, from a file's bytes. */
    public static NpyArray parse(MemorySegment file) {
        if (file.byteSize() < LENGTH_OFFSET + 4 || !text(file, 0, MAGIC.length()).equals(MAGIC)) {
            throw new DataException("not a .npy file; write it with numpy.save");
        }
        long version = Numbers.read(file, MAGIC.length(), ScalarType.UCHAR);
        if (version < 1 || version > 3) throw new DataException("unknown .npy version " + version);
        ScalarType lengthType = version == 1 ? ScalarType.USHORT : ScalarType.UINT;
        int start = LENGTH_OFFSET + lengthType.size();
        long length = Numbers.read(file, LENGTH_OFFSET, lengthType);
        if (length > LONGEST_HEADER || start + length > file.byteSize()) throw badHeader();
        return parse(text(file, start, length), file.asSlice(start + length));
    }

    private static NpyArray parse(String header, MemorySegment body) {
        String descr = field(header, "descr", "(\\[|['\"][^'\"]*)").replaceFirst("['\"]", "");
        ScalarType type = type(descr);
        List<Long> shape = shape(field(header, "shape", "\\(([^)]*)\\)"));
        boolean isFortran = field(header, "fortran_order", "(True|False)").equals("True");
        double bytes = type.size();
        for (long extent : shape) bytes *= (double) extent;
        if (!(bytes <= (double) body.byteSize())) {
            throw new DataException("the file is too short for its shape " + format(shape));
        }
        MemorySegment data = HostMemory.zeros((long) bytes);
        if (isFortran) {
            transpose(body, data, type, shape);
        } else {
            data.copyFrom(body.asSlice(0, data.byteSize()));
        }
        if (descr.startsWith(">")) swapBytes(data, type);
        return new NpyArray(type, shape, data);
    }

    private static String text(MemorySegment file, long start, long length) {
        return new String(file.asSlice(start, length).toArray(JAVA_BYTE), ISO_8859_1);
    }

    /** The part of a value in the header's Python dictionary that a pattern captures. */
    private static String field(String header, String key, String value) {
        Matcher matcher = Pattern.compile("['\"]" + key + "['\"]\\s*:\\s*" + value).matcher(header);
        if (!matcher.find()) throw badHeader();
        return String.valueOf(matcher.group(1));
    }

    private static DataException badHeader() {
        return new DataException("the .npy header is damaged");
    }

    private static ScalarType type(String descr) {
        String code = descr.replaceFirst("^[<>|=]", "");
        for (ScalarType type : ScalarType.values()) {
            if (code(type).equals(code)) return type;
        }
        if (code.equals("[")) {
            throw new DataException("holds records; save their bytes with array.view('uint8')");
        }
        if (code.startsWith("c")) {
            throw new DataException(
                    "holds complex numbers; save them with array.view(array.real.dtype)");
        }
        throw new DataException("holds '" + descr + "', which is no type of OpenCL C");
    }

    private static String code(ScalarType type) {
        return NpyArray.dtype(type).substring(0, 1) + type.size();
    }

    private static List<Long> shape(String tuple) {
        var shape = new ArrayList<Long>();
        // Python 2 wrote its long integers with an L.
        for (String extent : tuple.replace("L", "").split(",", -1)) {
            if (!extent.isBlank()) shape.add(Numbers.parseCount(extent.strip(), Long.MAX_VALUE));
        }
        return shape;
    }

    /** Copies an array whose first axis is fastest into one whose last axis is. */
    private static void transpose(
            MemorySegment from, MemorySegment to, ScalarType type, List<Long> shape) {
        long[] extents = shape.stream().mapToLong(Long::longValue).toArray();
        for (long source = 0; source < to.byteSize() / type.size(); source++) {
            long rest = source;
            long target = 0;
            for (long extent : extents) {
                target = target * extent + rest % extent;
                rest /= extent;
            }
            Numbers.write(
                    to, target * type.size(), type, Numbers.read(from, source * type.size(), type));
        }
    }

    private static void swapBytes(MemorySegment data, ScalarType type) {
        for (long offset = 0; offset < data.byteSize(); offset += type.size()) {
            long reversed = Long.reverseBytes(Numbers.read(data, offset, type));
            Numbers.write(data, offset, type, reversed >>> (Long.SIZE - 8 * type.size()));
        }
    }

    /** Writes an array as {@code numpy.save} would. */
    public static void write(NpyArray array, OutputStream out) throws IOException {
        String order = array.type().size() == 1 ? "|" : "<";
        String dictionary =
                "{'descr': '%s', 'fortran_order': False, 'shape': %s, }"
                        .formatted(order + code(array.type()), format(array.shape()));
        int padding = Math.floorMod(-(LENGTH_OFFSET + 2 + dictionary.length() + 1), ALIGNMENT);
        byte[] header = (dictionary + " ".repeat(padding) + "\n").getBytes(ISO_8859_1);
        out.write(MAGIC.getBytes(ISO_8859_1));
        out.write(new byte[] {1, 0, (byte) header.length, (byte) (header.length >> 8)});
        out.write(header);
        RawFiles.write(array.data(), out);
    }

    /** A shape as Python writes a tuple. */
    public static String format(List<Long> shape) {
        String extents = shape.stream().map(String::valueOf).collect(Collectors.joining(", "));
        return "(" + extents + (shape.size() == 1 ? ",)" : ")");
    }
}
