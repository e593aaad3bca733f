package dev.quern.ir.text;

import dev.quern.abi.DataLayout;
import dev.quern.abi.ScalarType;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Metadata;
import dev.quern.ir.syntax.MetadataTable;
import dev.quern.ir.syntax.ModuleSyntax;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;

/** Finds the layouts of a kernel's arguments, from types, metadata or debug information. */
final class ArgumentLayouts {
    private static final int MAX_DEPTH = 100;
    private static final String VECTOR = " __attribute__((ext_vector_type(";

    private final ModuleSyntax syntax;
    private final MetadataTable metadata;

    /** Layouts by the type or node that gave them, so that one that is shared is read once. */
    private final IdentityHashMap<Object, DataLayout> known = new IdentityHashMap<>();

    private int depth;

    ArgumentLayouts(ModuleSyntax syntax) {
        this.syntax = syntax;
        metadata = syntax.metadata();
    }

    private static @Nullable ScalarType scalar(long bytes, boolean isFloat, boolean signed) {
        for (ScalarType scalar : ScalarType.values()) {
            boolean sameKind =
                    isFloat ? scalar.isFloat() : !scalar.isFloat() && scalar.isSigned() == signed;
            if (sameKind && scalar.size() == bytes && scalar != ScalarType.BOOL) return scalar;
        }
        return null;
    }

    private static DataLayout numeric(@Nullable ScalarType scalar, long lanes, long size) {
        if (scalar == null || !List.of(1L, 2L, 3L, 4L, 8L, 16L).contains(lanes))
            return new DataLayout.Opaque(size);
        return new DataLayout.Numeric(scalar, (int) lanes);
    }

    /** From a type's name in {@code !kernel_arg_base_type}. */
    DataLayout named(String written) {
        String name = written.replace(VECTOR, "").replace(")))", "").replace("unsigned ", "u");
        if (name.startsWith("_Atomic(") && name.endsWith(")"))
            name = name.substring("_Atomic(".length(), name.length() - 1);
        for (ScalarType scalar : ScalarType.values()) {
            for (String lanes : List.of("", "2", "3", "4", "8", "16")) {
                if (name.equals(scalar.keyword() + lanes))
                    return new DataLayout.Numeric(
                            scalar, lanes.isEmpty() ? 1 : Integer.parseInt(lanes));
            }
        }
        for (String tag : List.of("struct", "class", "union")) {
            String bare = name.startsWith(tag + " ") ? name.substring(tag.length() + 1) : name;
            LlvmType type = syntax.types().get(tag + "." + bare);
            if (type != null && type.size() > 0) return of(type);
        }
        return new DataLayout.Opaque(1);
    }

    /** From LLVM's type alone: integers are signed, and fields have numbers for names. */
    DataLayout of(LlvmType type) {
        if (type instanceof LlvmType.Array(LlvmType element, long length))
            return new DataLayout.Array(of(element), length);
        if (!(type instanceof LlvmType.Struct struct)) {
            ScalarType scalar =
                    switch (type.scalar()) {
                        case LlvmType.Int(int bits) when bits == 8 * type.scalar().size() ->
                                scalar(bits / 8, false, true);
                        case LlvmType.Real real -> scalar(real.size(), true, true);
                        default -> null;
                    };
            if (!(type instanceof LlvmType.Vector vector)) return numeric(scalar, 1, type.size());
            return numeric(vector.lanes() == 1 ? null : scalar, vector.lanes(), type.size());
        }
        DataLayout layout = known.get(struct);
        if (layout != null) return layout;
        var fields = new ArrayList<DataLayout.Field>();
        for (int i = 0; i < struct.fields().size(); i++) {
            DataLayout member = of(struct.fields().get(i));
            fields.add(new DataLayout.Field("field" + i, struct.offset(i), member));
        }
        String name = struct.name().substring(struct.name().indexOf('.') + 1);
        // LLVM's type for a union is one of its members, and not always the first.
        layout =
                struct.name().startsWith("union.")
                        ? new DataLayout.Opaque(struct.size())
                        : new DataLayout.Struct(name, false, fields, struct.size());
        known.put(struct, layout);
        return layout;
    }

    /** From the debug type of a pointer, what it points to; null if unknown. */
    @Nullable DataLayout describedTarget(Metadata pointer) {
        Metadata node = unqualified(pointer);
        return metadata.text(node, "tag").equals("DW_TAG_pointer_type")
                ? described(metadata.field(node, "baseType"))
                : null;
    }

    /** From a debug type; null if there is none. */
    @Nullable DataLayout described(Metadata type) {
        Metadata node = unqualified(type);
        long size = metadata.number(metadata.field(node, "size")) / 8;
        if (size == 0) return null;
        DataLayout layout = known.get(node);
        if (layout != null) return layout;
        layout = ++depth > MAX_DEPTH ? null : describedSized(node, size);
        depth--;
        if (layout == null || layout.size() != size) layout = new DataLayout.Opaque(size);
        known.put(node, layout);
        return layout;
    }

    private Metadata unqualified(Metadata type) {
        Metadata node = type;
        for (int i = 0; i < MAX_DEPTH && isAlias(metadata.text(node, "tag")); i++)
            node = metadata.field(node, "baseType");
        return metadata.resolve(node);
    }

    /** Whether a debug type has the layout of its base type. */
    private static boolean isAlias(String tag) {
        return tag.matches("DW_TAG_(typedef|(const|volatile|restrict|atomic|enumeration)_type)");
    }

    private @Nullable DataLayout describedSized(Metadata node, long size) {
        String encoding = metadata.text(node, "encoding");
        if (encoding.equals("DW_ATE_boolean")) return new DataLayout.Numeric(ScalarType.BOOL, 1);
        if (!encoding.isEmpty()) {
            boolean isFloat = encoding.equals("DW_ATE_float");
            return numeric(scalar(size, isFloat, encoding.startsWith("DW_ATE_signed")), 1, size);
        }
        return switch (metadata.text(node, "tag")) {
            case "DW_TAG_array_type" -> describedArray(node, size);
            case "DW_TAG_structure_type", "DW_TAG_class_type" -> describedStruct(node, false, size);
            case "DW_TAG_union_type" -> describedStruct(node, true, size);
            default -> null;
        };
    }

    private @Nullable DataLayout describedArray(Metadata node, long size) {
        DataLayout layout = described(metadata.field(node, "baseType"));
        List<Metadata> ranges = metadata.items(metadata.field(node, "elements"));
        if (layout == null || ranges.size() > MAX_DEPTH) return null;
        for (Metadata range : ranges.reversed()) {
            long count = metadata.number(metadata.field(range, "count"));
            layout =
                    metadata.text(node, "flags").equals("DIFlagVector")
                                    && layout instanceof DataLayout.Numeric lane
                            ? numeric(lane.scalar(), count, size)
                            : new DataLayout.Array(layout, count);
        }
        return layout;
    }

    private @Nullable DataLayout describedStruct(Metadata node, boolean isUnion, long size) {
        var fields = new ArrayList<DataLayout.Field>();
        for (Metadata member : metadata.items(metadata.field(node, "elements"))) {
            boolean isBase = metadata.text(member, "tag").equals("DW_TAG_inheritance");
            if (!isBase && metadata.number(metadata.field(member, "size")) == 0) continue;
            DataLayout layout = described(metadata.field(member, "baseType"));
            long offset = metadata.number(metadata.field(member, "offset")) / 8;
            if (layout == null || offset + layout.size() > size) return null;
            String name = isBase ? "base" + fields.size() : metadata.text(member, "name");
            fields.add(new DataLayout.Field(name, offset, layout));
        }
        return new DataLayout.Struct(metadata.text(node, "name"), isUnion, fields, size);
    }

    /**
     * From a node of {@code !quern.kernel}.
     *
     * @throws IllegalArgumentException if it is malformed
     */
    DataLayout own(Metadata reference) {
        Metadata node = metadata.resolve(reference);
        DataLayout layout = known.get(node);
        if (layout != null) return layout;
        if (++depth > MAX_DEPTH) throw new IllegalArgumentException("a layout is nested too deep");
        String kind = metadata.text(node, 0);
        layout =
                switch (kind) {
                    case "array" ->
                            new DataLayout.Array(own(metadata.item(node, 1)), number(node, 2));
                    case "opaque" -> new DataLayout.Opaque(number(node, 1));
                    case "struct", "union" -> ownStruct(node, kind.equals("union"));
                    default ->
                            numeric(
                                    ScalarType.valueOf(kind.toUpperCase(Locale.ROOT)),
                                    number(node, 1),
                                    1);
                };
        depth--;
        known.put(node, layout);
        return layout;
    }

    private long number(Metadata tuple, int index) {
        return metadata.number(metadata.item(tuple, index));
    }

    private DataLayout ownStruct(Metadata node, boolean isUnion) {
        var fields = new ArrayList<DataLayout.Field>();
        for (Metadata field : metadata.items(metadata.item(node, 2))) {
            DataLayout layout = own(metadata.item(field, 2));
            if (number(field, 1) + layout.size() > number(node, 3))
                throw new IllegalArgumentException("a field lies outside its struct");
            fields.add(new DataLayout.Field(metadata.text(field, 0), number(field, 1), layout));
        }
        return new DataLayout.Struct(metadata.text(node, 1), isUnion, fields, number(node, 3));
    }
}
