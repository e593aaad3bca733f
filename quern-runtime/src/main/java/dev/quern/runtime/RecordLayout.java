package dev.quern.runtime;

import dev.quern.abi.DataLayout;
import dev.quern.abi.ScalarType;

import org.jspecify.annotations.Nullable;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Lays a Java type out as OpenCL C would, from its components and their {@link Layout}. */
final class RecordLayout {
    private record Aligned(DataLayout layout, long alignment) {}

    @Layout
    private static final class Unannotated {}

    private final Set<Class<?>> enclosing = new HashSet<>();

    private RecordLayout() {}

    /** The layout of a record or a number. */
    static DataLayout of(Class<?> type) {
        if (type.isRecord()) return new RecordLayout().struct(type, type.getSimpleName()).layout();
        ScalarType scalar = scalarOf(type);
        if (scalar != null) return new DataLayout.Numeric(scalar, 1);
        throw new ArgumentException(
                "a buffer's elements are numbers or records, not " + type.getSimpleName());
    }

    /** The type that stores a primitive or its box, or null for any other class. */
    static @Nullable ScalarType scalarOf(Class<?> type) {
        if (type == float.class || type == Float.class) return ScalarType.FLOAT;
        if (type == double.class || type == Double.class) return ScalarType.DOUBLE;
        if (type == int.class || type == Integer.class) return ScalarType.INT;
        if (type == long.class || type == Long.class) return ScalarType.LONG;
        if (type == short.class || type == Short.class) return ScalarType.SHORT;
        if (type == byte.class || type == Byte.class) return ScalarType.CHAR;
        return type == boolean.class || type == Boolean.class ? ScalarType.BOOL : null;
    }

    private static Layout notesOn(AnnotatedElement element) {
        Layout notes = element.getAnnotation(Layout.class);
        return notes != null
                ? notes
                : Objects.requireNonNull(Unannotated.class.getAnnotation(Layout.class));
    }

    private Aligned struct(Class<?> type, String path) {
        if (!enclosing.add(type)) throw Shape.fault(path, "holds a record of its own type");
        Layout whole = notesOn(type);
        if (whole.length().length > 0 || whole.lanes() != 0 || whole.half() || whole.offset() >= 0)
            throw Shape.fault(path, "takes length, lanes, half and offset only on its components");
        var fields = new ArrayList<DataLayout.Field>();
        long end = 0;
        long alignment = alignment(whole, path);
        for (RecordComponent component : Objects.requireNonNull(type.getRecordComponents())) {
            String at = path + "." + component.getName();
            Layout notes = notesOn(component);
            Aligned member = member(component.getType(), notes, at);
            long natural = whole.packed() || notes.packed() ? 1 : member.alignment();
            long step = Math.max(natural, alignment(notes, at));
            long start = whole.union() ? 0 : end;
            long offset = notes.offset() >= 0 ? notes.offset() : roundUp(start, step);
            if (offset < start) throw Shape.fault(at, "overlaps the field before it");
            fields.add(new DataLayout.Field(component.getName(), offset, member.layout()));
            end = Math.max(end, offset + member.layout().size());
            alignment = Math.max(alignment, step);
        }
        long size = whole.size() >= 0 ? whole.size() : roundUp(end, alignment);
        if (size < end) throw Shape.fault(path, "needs " + end + " bytes, but its size is " + size);
        enclosing.remove(type);
        return new Aligned(
                new DataLayout.Struct(type.getSimpleName(), whole.union(), fields, size),
                alignment);
    }

    private Aligned member(Class<?> type, Layout notes, String path) {
        if (notes.size() >= 0 || notes.union())
            throw Shape.fault(path, "cannot take size or union, which belong on a record");
        Class<?> element = type;
        int dimensions = 0;
        for (; element.isArray(); element = element.getComponentType()) dimensions++;
        if (dimensions != notes.length().length + (notes.lanes() == 0 ? 0 : 1)) {
            throw Shape.fault(
                    path,
                    dimensions == 0
                            ? "is not an array, so it has no length or lanes"
                            : "needs a size for each dimension: add @Layout(length = N) for an array, or @Layout(lanes = N) for a vector");
        }
        Aligned inner = element(element, notes, path);
        DataLayout layout = inner.layout();
        for (int i = notes.length().length - 1; i >= 0; i--) {
            if (notes.length()[i] < 1) throw Shape.fault(path, "needs a length of at least 1");
            layout = new DataLayout.Array(layout, notes.length()[i]);
            Shape.sizeOf(layout, path);
        }
        return new Aligned(layout, inner.alignment());
    }

    private Aligned element(Class<?> type, Layout notes, String path) {
        ScalarType scalar = scalarOf(type);
        if (notes.half() && scalar != ScalarType.FLOAT && scalar != ScalarType.SHORT)
            throw Shape.fault(path, "must be a float, or a short with the bits, to be a half");
        if (scalar == null) {
            if (type.isRecord() && notes.lanes() == 0) return struct(type, path);
            String wanted = notes.lanes() == 0 ? "numbers or records" : "numbers";
            throw Shape.fault(path, "must hold " + wanted + ", not " + type.getSimpleName());
        }
        if (!List.of(0, 2, 3, 4, 8, 16).contains(notes.lanes()))
            throw Shape.fault(path, "must have 2, 3, 4, 8 or 16 lanes, not " + notes.lanes());
        var numeric =
                new DataLayout.Numeric(
                        notes.half() ? ScalarType.HALF : scalar, Math.max(1, notes.lanes()));
        return new Aligned(numeric, numeric.size());
    }

    private static long alignment(Layout notes, String path) {
        int bytes = notes.aligned();
        if (bytes < 0 || Integer.bitCount(bytes) > 1)
            throw Shape.fault(path, "must be aligned to a power of two, not " + bytes);
        return Math.max(1, bytes);
    }

    private static long roundUp(long bytes, long step) {
        return Math.ceilDiv(bytes, step) * step;
    }
}
