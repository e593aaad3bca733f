package dev.quern.runtime;

import dev.quern.abi.DataLayout;
import dev.quern.abi.ScalarType;

import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * A Java type matched to a layout: where each of its numbers lies in memory. A path, such as {@code
 * Particle.position.x}, names a part in messages.
 */
sealed interface Shape {
    /** The most bytes of one value, which is built in an array. */
    int MAX_SIZE = 1 << 30;

    Class<?> type();

    String path();

    int size();

    /** A primitive or its box. */
    record Scalar(Class<?> type, String path, ScalarType stored) implements Shape {
        @Override
        public int size() {
            return stored.size();
        }

        /** Whether Java's value has other bits than the stored one. */
        boolean isConverted() {
            ScalarType own = RecordLayout.scalarOf(type);
            return own == ScalarType.BOOL || (own == ScalarType.FLOAT && stored != own);
        }
    }

    /** A Java array, for an array or a vector. */
    record Sequence(Class<?> type, String path, int size, Shape element, int length)
            implements Shape {}

    /** A record, for a struct, a union or a vector. */
    record Fields(Class<?> type, String path, int size, boolean isUnion, List<Member> members)
            implements Shape {}

    /** A component of a record. */
    record Member(RecordComponent component, int offset, Shape shape) {}

    /**
     * Matches components to fields by position.
     *
     * @throws ArgumentException if the type cannot hold the layout's values
     */
    static Shape of(Class<?> type, DataLayout layout) {
        return of(type, layout, type.getSimpleName());
    }

    static Shape of(Class<?> type, DataLayout layout, String path) {
        int size = sizeOf(layout, path);
        if (layout instanceof DataLayout.Numeric(ScalarType scalar, int lanes)) {
            var lane = new DataLayout.Numeric(scalar, 1);
            if (lanes == 1 && holds(type, scalar)) return new Scalar(type, path, scalar);
            if (lanes > 1 && type.isArray()) return sequence(type, path, size, lane, lanes);
            if (lanes > 1 && type.isRecord())
                return fields(type, path, asStruct(lane, lanes, size));
        } else if (layout instanceof DataLayout.Array(DataLayout element, long length)) {
            if (type.isArray()) return sequence(type, path, size, element, (int) length);
        } else if (layout instanceof DataLayout.Struct struct && type.isRecord()) {
            return fields(type, path, struct);
        } else if (type == byte[].class) {
            return sequence(type, path, size, new DataLayout.Numeric(ScalarType.CHAR, 1), size);
        } else if (layout instanceof DataLayout.Opaque && size == Long.BYTES) {
            return of(type, new DataLayout.Numeric(ScalarType.ULONG, 1), path);
        }
        throw fault(
                path,
                "is a Java %s, but the kernel has %s"
                        .formatted(type.getSimpleName(), spelling(layout)));
    }

    private static boolean holds(Class<?> type, ScalarType stored) {
        ScalarType own = RecordLayout.scalarOf(type);
        if (own == null) return false;
        if (stored == ScalarType.HALF) return own == ScalarType.FLOAT || own == ScalarType.SHORT;
        return own.size() == stored.size() && own.isFloat() == stored.isFloat();
    }

    private static Shape sequence(
            Class<?> type, String path, int size, DataLayout element, int length) {
        return new Sequence(
                type,
                path,
                size,
                of(Objects.requireNonNull(type.getComponentType()), element, path + "[]"),
                length);
    }

    private static DataLayout.Struct asStruct(DataLayout.Numeric lane, int lanes, int size) {
        var fields = new ArrayList<DataLayout.Field>();
        for (int i = 0; i < lanes; i++)
            fields.add(new DataLayout.Field("lane " + i, i * lane.size(), lane));
        return new DataLayout.Struct(lane.scalar().keyword() + lanes, false, fields, size);
    }

    private static Shape fields(Class<?> type, String path, DataLayout.Struct struct) {
        RecordComponent[] components = Objects.requireNonNull(type.getRecordComponents());
        var fields = new ArrayList<DataLayout.Field>();
        for (DataLayout.Field field : struct.fields()) {
            if (field.layout().size() > 0) fields.add(field);
        }
        var members = new ArrayList<Member>();
        for (int i = 0; i < components.length; i++) {
            RecordComponent component = components[i];
            String at = path + "." + component.getName();
            if (i == fields.size()) throw fault(at, "has no field in " + spelling(struct));
            DataLayout.Field field = fields.get(i);
            requireInOrder(component.getName(), field, fields, at);
            if (struct.isUnion() && component.getType().isPrimitive())
                throw fault(at, "is in a union, so it must be an object that is null when unused");
            Shape shape = of(component.getType(), field.layout(), at);
            members.add(new Member(component, (int) field.offset(), shape));
        }
        if (components.length < fields.size()) {
            String missing = fields.get(components.length).name();
            throw fault(path, "has no component for '" + missing + "' of " + spelling(struct));
        }
        return new Fields(type, path, (int) struct.size(), struct.isUnion(), members);
    }

    /** Names are free, but one that belongs to another field shows that the order is wrong. */
    private static void requireInOrder(
            String name, DataLayout.Field field, List<DataLayout.Field> fields, String path) {
        String plain = plain(name);
        if (plain.equals(plain(field.name()))) return;
        for (DataLayout.Field other : fields) {
            if (plain.equals(plain(other.name())))
                throw fault(path, "is in the place of the kernel's '" + field.name() + "'");
        }
    }

    private static String plain(String name) {
        return name.replace("_", "").toLowerCase(Locale.ROOT);
    }

    /** Refuses another match of the same type if it puts any number elsewhere. */
    default void requireSameAs(Shape kernels) {
        if (this instanceof Scalar own && kernels instanceof Scalar other) {
            if (own.size() != other.size())
                throw differs("a " + own.stored().keyword(), "a " + other.stored().keyword());
        } else if (this instanceof Sequence own && kernels instanceof Sequence other) {
            if (own.length() != other.length())
                throw differs(own.length() + " elements", other.length());
            own.element().requireSameAs(other.element());
            if (own.length() > 1) own.element().requireSizeOf(other.element());
        } else if (this instanceof Fields own && kernels instanceof Fields other) {
            for (int i = 0; i < own.members().size(); i++) {
                Member mine = own.members().get(i);
                Member theirs = other.members().get(i);
                if (mine.offset() != theirs.offset())
                    throw mine.shape().differs("the offset " + mine.offset(), theirs.offset());
                mine.shape().requireSameAs(theirs.shape());
            }
        }
    }

    /** Padding at the end matters only where it sets the step from one element to the next. */
    default void requireSizeOf(Shape kernels) {
        if (size() != kernels.size()) throw differs(size() + " bytes", kernels.size());
    }

    private ArgumentException differs(String own, Object kernels) {
        return fault(
                path(),
                "has %s in the buffer, but %s in the kernel; describe it with @Layout"
                        .formatted(own, kernels));
    }

    static int sizeOf(DataLayout layout, String path) {
        if (layout.size() > MAX_SIZE) throw fault(path, "is larger than 1 GiB");
        return (int) layout.size();
    }

    static ArgumentException fault(String path, String problem) {
        String kind = path.contains(".") ? "field '" : "record '";
        return new ArgumentException(kind + path + "' " + problem);
    }

    private static String spelling(DataLayout layout) {
        if (layout instanceof DataLayout.Numeric(ScalarType scalar, int lanes))
            return scalar.keyword() + (lanes == 1 ? "" : lanes);
        if (layout instanceof DataLayout.Array array) return "an array of " + array.length();
        if (!(layout instanceof DataLayout.Struct struct)) return layout.size() + " opaque bytes";
        if (!struct.name().isEmpty()) return "'" + struct.name() + "'";
        return struct.isUnion() ? "an unnamed union" : "an unnamed struct";
    }
}
