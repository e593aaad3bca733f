package dev.quern.builtin.type;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A struct or union. It is incomplete until {@link #define} gives it members. */
public final class StructType implements CType {
    /**
     * A member at a byte offset.
     *
     * @param name empty for an anonymous struct or union, whose members belong to the outer type
     */
    public record Field(String name, QualType type, long offset) {}

    private final boolean union;
    private final String tag;
    private String typedefName = "";
    private List<Field> fields = List.of();
    private final Map<String, Integer> indexByName = new LinkedHashMap<>();
    private long size;
    private int alignment = 1;
    private boolean complete;
    private boolean hasConstMember;

    /** Declares a type; the tag is empty if it has none. */
    public StructType(boolean union, String tag) {
        this.union = union;
        this.tag = tag;
    }

    public void define(List<Field> members, long bytes, int align) {
        fields = List.copyOf(members);
        size = bytes;
        alignment = align;
        complete = true;
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            CType element = field.type().type().innermost();
            hasConstMember |=
                    field.type().isConst()
                            || (element instanceof StructType nested && nested.hasConstMember);
            if (!field.name().isEmpty()) {
                indexByName.putIfAbsent(field.name(), i);
            } else if (field.type().type() instanceof StructType inner) {
                for (String name : inner.memberNames()) {
                    indexByName.putIfAbsent(name, i);
                }
            }
        }
    }

    /** Lets the first typedef of a type without a tag name it. */
    public void nameByTypedef(String name) {
        if (name().isEmpty()) {
            typedefName = name;
        }
    }

    /** The tag, else the typedef name, else empty. */
    public String name() {
        return tag.isEmpty() ? typedefName : tag;
    }

    public boolean isUnion() {
        return union;
    }

    /** Whether a member at any depth is const, so that the whole cannot be assigned. */
    public boolean hasConstMember() {
        return hasConstMember;
    }

    public List<Field> fields() {
        return fields;
    }

    /** The index of the field of this name or of the anonymous field that holds it, else -1. */
    public int indexOf(String name) {
        return indexByName.getOrDefault(name, -1);
    }

    /** The names that may follow a dot, in order of declaration. */
    public Set<String> memberNames() {
        return Collections.unmodifiableSet(indexByName.keySet());
    }

    public long size() {
        return size;
    }

    public int alignment() {
        return alignment;
    }

    @Override
    public boolean isComplete() {
        return complete;
    }

    @Override
    public String toString() {
        if (!typedefName.isEmpty()) {
            return typedefName;
        }
        return (union ? "union " : "struct ") + (tag.isEmpty() ? "(unnamed)" : tag);
    }
}
