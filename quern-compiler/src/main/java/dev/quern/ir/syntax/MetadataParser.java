package dev.quern.ir.syntax;

import dev.quern.ir.syntax.Lexer.Kind;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;

/** Parses metadata nodes. */
final class MetadataParser {
    private MetadataParser() {}

    static Metadata node(Lexer in) {
        in.enter();
        in.accept("distinct");
        Metadata node;
        if (in.kind() == Kind.METADATA) {
            boolean hasFields = in.touches('(');
            String name = in.take(Kind.METADATA, "metadata");
            node = hasFields ? fields(in) : new Metadata.Reference(name);
        } else if (in.accept("!") && in.at("{")) {
            node = tuple(in);
        } else {
            node = lastWord(in);
        }
        in.leave();
        return node;
    }

    /** Parses a run of {@code !kind !node}, with or without commas ahead of each. */
    static Map<String, Metadata> attachments(Lexer in) {
        if (!in.at(",") && in.kind() != Kind.METADATA) return Map.of();
        var attachments = new HashMap<String, Metadata>();
        while (in.accept(",") || (in.kind() == Kind.METADATA && !in.startsLine())) {
            attachments.put(in.take(Kind.METADATA, "metadata"), node(in));
        }
        return attachments;
    }

    private static Metadata tuple(Lexer in) {
        var items = new ArrayList<Metadata>();
        in.expect("{");
        while (!in.accept("}")) {
            if (!items.isEmpty()) in.expect(",");
            items.add(node(in));
        }
        return new Metadata.Tuple(items);
    }

    private static Metadata fields(Lexer in) {
        var fields = new HashMap<String, Metadata>();
        in.expect("(");
        while (!in.accept(")")) {
            String name = "";
            if (in.touches(':')) {
                name = in.take(Kind.WORD, "a field");
                in.next();
            }
            fields.put(name, node(in));
            if (!in.at(")")) in.expect(",");
        }
        return new Metadata.Fields(fields);
    }

    /** Parses a string, or a run such as {@code i32 7}, of which only the end matters. */
    private static Metadata lastWord(Lexer in) {
        if (in.kind() == Kind.STRING) return new Metadata.Text(in.take(Kind.STRING, "a string"));
        if (endsItem(in)) throw in.expected("metadata");
        String last;
        do {
            last = in.value();
            in.skipItem();
        } while (!endsItem(in) && !in.startsLine());
        return new Metadata.Text(last);
    }

    private static boolean endsItem(Lexer in) {
        return in.at(",") || in.at("}") || in.at(")") || in.kind() == Kind.END;
    }
}
