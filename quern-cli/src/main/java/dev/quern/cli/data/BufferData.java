package dev.quern.cli.data;

import dev.quern.abi.DataLayout;
import dev.quern.abi.ScalarType;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * The contents of a buffer as a kernel sees them, and the form they take in a .npy file.
 *
 * @param scalar the type of a file's elements
 * @param shape a file's shape. If the element is a 3-vector and the last axis is 3, the file lacks
 *     the fourth lanes that memory has
 */
public record BufferData(
        DataLayout element, MemorySegment bytes, ScalarType scalar, List<Long> shape) {
    private static final DataLayout BYTE = new DataLayout.Numeric(ScalarType.UCHAR, 1);

    /** What a buffer is counted in: the type pointed to, or bytes if that has no known layout. */
    public static DataLayout unit(DataLayout pointee) {
        return pointee instanceof DataLayout.Opaque || pointee.size() == 0 ? BYTE : pointee;
    }

    /** Elements with no file behind them. Each becomes a row of its scalars, or of its bytes. */
    public static BufferData of(DataLayout element, MemorySegment bytes) {
        ScalarType scalar = commonScalar(element);
        long columns =
                element instanceof DataLayout.Numeric vector
                        ? vector.lanes()
                        : element.size() / scalar.size();
        long rows = bytes.byteSize() / element.size();
        return new BufferData(
                element, bytes, scalar, columns == 1 ? List.of(rows) : List.of(rows, columns));
    }

    /** The same in a form whose file keeps every byte: padding, and a last part of an element. */
    public static BufferData exactly(DataLayout pointee, MemorySegment bytes) {
        DataLayout unit = unit(pointee);
        BufferData data = of(bytes.byteSize() % unit.size() == 0 ? unit : BYTE, bytes);
        return isTriple(data.element)
                ? new BufferData(unit, bytes, data.scalar, List.of(data.length(), 4L))
                : data;
    }

    /** Floats from 0 up to 1, and integers from 0 to 255 as far as their type reaches. */
    public static BufferData random(DataLayout element, long count, long seed) {
        MemorySegment bytes = HostMemory.zeros(count * element.size());
        var random = new SplittableRandom(seed);
        for (long i = 0; i < count; i++) {
            LayoutMembers.forEachScalar(
                    element,
                    i * element.size(),
                    (type, offset) -> Numbers.write(bytes, offset, type, draw(random, type)));
        }
        return of(element, bytes);
    }

    private static long draw(SplittableRandom random, ScalarType type) {
        return switch (type) {
            case BOOL -> random.nextInt(2);
            case CHAR -> random.nextInt(128);
            case HALF -> Numbers.fromDouble(random.nextInt(2048) / 2048.0, type);
            case FLOAT -> Numbers.fromDouble(random.nextFloat(), type);
            case DOUBLE -> Numbers.fromDouble(random.nextDouble(), type);
            default -> random.nextInt(256);
        };
    }

    /**
     * An array as the elements that a pointer points to.
     *
     * @throws DataException if the array has another scalar type, or ends inside an element
     */
    public static BufferData from(NpyArray array, DataLayout pointee) {
        if (pointee instanceof DataLayout.Opaque) {
            return new BufferData(
                    new DataLayout.Numeric(array.type(), 1),
                    array.data(),
                    array.type(),
                    array.shape());
        }
        DataLayout element = unit(pointee);
        requireType(array.type(), element);
        var data = new BufferData(element, array.data(), array.type(), array.shape());
        if (data.lacksFourthLanes()) {
            long row = 3L * array.type().size();
            return data.with(restride(array.data(), row, element.size()));
        }
        if (isTriple(element) && data.lastAxis() != 4) {
            throw new DataException(
                    "3-vectors need a last axis of 3, or 4 with padding, not shape "
                            + Npy.format(array.shape()));
        }
        if (array.data().byteSize() % element.size() != 0) {
            throw new DataException(
                    "shape %s is not a whole number of %s-byte elements"
                            .formatted(Npy.format(array.shape()), element.size()));
        }
        return data;
    }

    private static void requireType(ScalarType found, DataLayout element) {
        ScalarType wanted = commonScalar(element);
        boolean isRawStruct = found == ScalarType.UCHAR && element instanceof DataLayout.Struct;
        if (found == wanted || isRawStruct) return;
        throw new DataException(
                "the file holds %s (%s), but the parameter needs %s (%s); convert it with %s('%s')"
                        .formatted(
                                NpyArray.dtype(found),
                                found.keyword(),
                                NpyArray.dtype(wanted),
                                wanted.keyword(),
                                scalarTypes(element).size() == 1 ? "astype" : "view",
                                NpyArray.dtype(wanted)));
    }

    /** The type that all of an element's scalars have, or else bytes. */
    static ScalarType commonScalar(DataLayout element) {
        Set<ScalarType> types = scalarTypes(element);
        ScalarType only = types.size() == 1 ? types.iterator().next() : ScalarType.UCHAR;
        return element.size() % only.size() == 0 ? only : ScalarType.UCHAR;
    }

    private static Set<ScalarType> scalarTypes(DataLayout element) {
        Set<ScalarType> types = EnumSet.noneOf(ScalarType.class);
        LayoutMembers.forEachScalar(element, 0, (type, _) -> types.add(type));
        return types;
    }

    /** The number of elements. */
    public long length() {
        return bytes.byteSize() / element.size();
    }

    /** The elements along each axis of the shape, the fastest first. */
    public List<Long> extent() {
        var extent = new ArrayList<Long>();
        long rest = length();
        // The last axes may run through the scalars of one element, or of a few.
        for (long axis : shape) {
            if (rest <= 1 && axis != 1) break;
            long size = axis != 0 && rest % axis == 0 ? axis : rest;
            extent.addFirst(size);
            rest = size == 0 ? 0 : rest / size;
        }
        return extent.isEmpty() || rest == 0 ? List.of(length()) : extent;
    }

    /** The same elements, so far in one row, along these axes. */
    public BufferData withExtent(List<Long> extent) {
        var axes = new ArrayList<>(extent.reversed());
        axes.addAll(shape.subList(1, shape.size()));
        return new BufferData(element, bytes, scalar, axes);
    }

    /** The same buffer with other contents. */
    public BufferData with(MemorySegment contents) {
        return new BufferData(element, contents, scalar, shape);
    }

    public NpyArray toNpy() {
        if (!lacksFourthLanes()) return new NpyArray(scalar, shape, bytes);
        return new NpyArray(scalar, shape, restride(bytes, element.size(), 3L * scalar.size()));
    }

    /** The elements in order. A vector, array or struct is a list of its members. */
    public List<Object> values(ScalarView view) {
        var values = new ArrayList<Object>();
        for (long i = 0; i < length(); i++) values.add(value(element, i * element.size(), view));
        return values;
    }

    /** What a scalar becomes in {@link #values}. */
    @FunctionalInterface
    public interface ScalarView {
        Object of(long bits, ScalarType type);
    }

    private Object value(DataLayout layout, long offset, ScalarView view) {
        if (layout instanceof DataLayout.Numeric(ScalarType type, int lanes) && lanes == 1) {
            return view.of(Numbers.read(bytes, offset, type), type);
        }
        return LayoutMembers.members(layout).stream()
                .map(member -> value(member.layout(), offset + member.offset(), view))
                .toList();
    }

    private boolean lacksFourthLanes() {
        return isTriple(element) && lastAxis() == 3;
    }

    private long lastAxis() {
        return shape.isEmpty() ? 1 : shape.getLast();
    }

    private static boolean isTriple(DataLayout element) {
        return element instanceof DataLayout.Numeric vector && vector.lanes() == 3;
    }

    /** Copies rows into longer or shorter ones. */
    static MemorySegment restride(MemorySegment rows, long from, long to) {
        long count = rows.byteSize() / from;
        MemorySegment result = HostMemory.zeros(count * to);
        for (long i = 0; i < count; i++)
            MemorySegment.copy(rows, i * from, result, i * to, Math.min(from, to));
        return result;
    }
}
