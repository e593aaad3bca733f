package dev.quern.front.c.check;

import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.StructType;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Places the members of one struct or union, as clang does. */
final class StructLayout {
    private final Checker checker;
    private final StructType type;
    private final boolean packed;
    private final int alignmentLimit;
    private final List<StructType.Field> fields = new ArrayList<>();
    private final Map<String, Span> names = new HashMap<>();
    private @Nullable Span flexibleMember;
    private long size;
    private int alignment = 1;

    /** Starts a layout; the limit is that of {@code #pragma pack}, or 0. */
    StructLayout(Checker checker, StructType type, boolean packed, int alignmentLimit) {
        this.checker = checker;
        this.type = type;
        this.packed = packed;
        this.alignmentLimit = alignmentLimit == 0 ? Integer.MAX_VALUE : alignmentLimit;
    }

    void add(String name, QualType member, boolean memberPacked, int wantedAlignment, Span span) {
        if (flexibleMember != null)
            checker.error(flexibleMember, "an array of unknown length must be the last member");
        flexibleMember = member.type().isComplete() ? null : span;
        if (name.isEmpty() && member.type() instanceof StructType inner) {
            for (String innerName : inner.memberNames()) claim(innerName, span);
        } else {
            claim(name, span);
        }
        int natural = packed || memberPacked ? 1 : checker.model.alignOf(member);
        int aligned = Math.min(Math.max(natural, wantedAlignment), alignmentLimit);
        long offset = type.isUnion() ? 0 : roundUp(size, aligned);
        fields.add(new StructType.Field(name, member.aligned(aligned), offset));
        size = Math.max(size, offset + checker.model.sizeOf(member.type()));
        alignment = Math.max(alignment, aligned);
    }

    private void claim(String name, Span span) {
        Span earlier = names.putIfAbsent(name, span);
        if (earlier != null)
            checker.conflict(span, "there is already a member named '" + name + "'", earlier);
    }

    void finish(int wantedAlignment, Span span) {
        alignment = Math.max(alignment, wantedAlignment);
        long total = roundUp(size, alignment);
        if (total > TypeResolver.MAX_SIZE) {
            checker.error(span, "'" + type + "' is too large: an object must be under 2 GiB");
            type.define(List.of(), 0, 1);
        } else {
            type.define(fields, total, alignment);
        }
    }

    private static long roundUp(long offset, int alignment) {
        return (offset + alignment - 1) & -alignment;
    }
}
