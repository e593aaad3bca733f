package dev.quern.builtin.family;

import static dev.quern.builtin.Row.reads;
import static dev.quern.builtin.Row.writes;
import static dev.quern.builtin.Slot.INT;
import static dev.quern.builtin.Slot.SIZE;
import static dev.quern.builtin.Slot.VOID;
import static dev.quern.builtin.Slot.constPointer;
import static dev.quern.builtin.Slot.pointer;
import static dev.quern.builtin.TypeSet.ONCE;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.Family;
import dev.quern.builtin.Row;
import dev.quern.builtin.Slot;
import dev.quern.builtin.type.ScalarType;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** C's functions on bytes and strings, for pointers into any address spaces. */
final class ClangStringFamily implements Family {
    private static final Slot CHAR = Slot.type(ScalarType.CHAR);

    @Override
    public List<Row> rows(String name) {
        var rows = new ArrayList<Row>();
        Row single = onOnePointer(name);
        if (single != null) rows.add(single);
        for (AddressSpace other : AddressSpace.values()) {
            Row row = onTwoPointers(name, other);
            if (row != null) rows.add(row.with("OTHER_SPACE", other.keyword()));
        }
        for (Row row : rows) row.definedIn("clang/string.cl");
        return rows;
    }

    @Override
    public List<String> names() {
        return Family.words(
                """
                bcmp bcopy bzero char_memchr index memchr memcmp memcpy memmove mempcpy memset
                rindex stpcpy stpncpy strcasecmp strcat strchr strcmp strcpy strcspn strlen
                strncasecmp strncat strncmp strncpy strpbrk strrchr strspn strstr
                """);
    }

    private static @Nullable Row onOnePointer(String name) {
        return switch (name) {
            case "memset" -> writing(VOID).takes(pointer(VOID), INT, SIZE);
            case "bzero" -> writing(VOID).takes(pointer(VOID), SIZE).gives(VOID);
            case "memchr" -> reading(pointer(VOID)).takes(constPointer(VOID), INT, SIZE);
            case "char_memchr" -> reading(pointer(CHAR)).takes(constPointer(CHAR), INT, SIZE);
            case "strlen" -> reading(SIZE).takes(constPointer(CHAR));
            case "strchr", "index", "strrchr", "rindex" ->
                    reading(pointer(CHAR)).takes(constPointer(CHAR), INT);
            default -> null;
        };
    }

    private static @Nullable Row onTwoPointers(String name, AddressSpace other) {
        Slot bytes = constPointer(VOID).in(other);
        Slot text = constPointer(CHAR).in(other);
        return switch (name) {
            case "memcpy", "memmove", "mempcpy" -> writing(VOID).takes(pointer(VOID), bytes, SIZE);
            case "bcopy" -> writing(VOID).takes(bytes, pointer(VOID), SIZE).gives(VOID);
            case "memcmp", "bcmp" -> reading(INT).takes(constPointer(VOID), bytes, SIZE);
            case "strcpy", "stpcpy", "strcat" -> writing(CHAR).takes(pointer(CHAR), text);
            case "strncpy", "stpncpy", "strncat" -> writing(CHAR).takes(pointer(CHAR), text, SIZE);
            case "strcmp", "strcasecmp" -> reading(INT).takes(constPointer(CHAR), text);
            case "strncmp", "strncasecmp" -> reading(INT).takes(constPointer(CHAR), text, SIZE);
            case "strspn", "strcspn" -> reading(SIZE).takes(constPointer(CHAR), text);
            case "strpbrk", "strstr" -> reading(pointer(CHAR)).takes(constPointer(CHAR), text);
            default -> null;
        };
    }

    private static Row reading(Slot result) {
        return reads(ONCE).inAllSpaces().gives(result);
    }

    private static Row writing(Slot target) {
        return writes(ONCE).inWritableSpaces().gives(pointer(target));
    }
}
