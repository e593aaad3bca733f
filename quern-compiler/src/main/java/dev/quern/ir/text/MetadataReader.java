package dev.quern.ir.text;

import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.ir.Op;
import dev.quern.ir.text.Lexer.Kind;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads metadata, and finds in it what the IR keeps. Metadata only gives hints and places, so what
 * is unknown or malformed is left out.
 */
final class MetadataReader {
    private static final Metadata NOTHING = new Metadata.Text("");
    private static final int LIKELY_RATIO = 100;

    private final Lexer in;
    private final Map<String, Metadata> numbered = new HashMap<>();

    MetadataReader(Lexer in) {
        this.in = in;
    }

    /** Reads {@code !7 = ...}. */
    void readDefinition() {
        String id = in.take(Kind.METADATA, "a metadata name");
        in.expect("=");
        in.accept("distinct");
        numbered.put(id, node());
    }

    Metadata node() {
        in.enter();
        Metadata node;
        if (in.kind() == Kind.METADATA) {
            String name = in.take(Kind.METADATA, "metadata");
            node = in.at("(") ? fields() : new Metadata.Reference(name);
        } else if (in.accept("!") && in.at("{")) {
            node = tuple();
        } else {
            node = lastWord();
        }
        in.leave();
        return node;
    }

    private Metadata tuple() {
        var items = new ArrayList<Metadata>();
        in.expect("{");
        while (!in.accept("}")) {
            if (!items.isEmpty()) in.expect(",");
            items.add(node());
        }
        return new Metadata.Tuple(items);
    }

    private Metadata fields() {
        var fields = new HashMap<String, Metadata>();
        in.expect("(");
        while (!in.accept(")")) {
            String name = "";
            if (in.touches(':')) {
                name = in.take(Kind.WORD, "a field");
                in.next();
            }
            fields.put(name, node());
            if (!in.at(")")) in.expect(",");
        }
        return new Metadata.Fields(fields);
    }

    /** Reads a string, or a run such as {@code i32 7}, of which only the end matters. */
    private Metadata lastWord() {
        if (in.kind() == Kind.STRING) return new Metadata.Text(in.take(Kind.STRING, "a string"));
        String last = in.take(Kind.WORD, "metadata");
        while (!in.at(",")
                && !in.at("}")
                && !in.at(")")
                && !in.startsLine()
                && in.kind() != Kind.END) {
            if (in.at("(")) {
                in.skipBrackets("(", ")");
            } else {
                last = in.value();
                in.next();
            }
        }
        return new Metadata.Text(last);
    }

    private Metadata resolve(Metadata node) {
        return node instanceof Metadata.Reference(String id)
                ? numbered.getOrDefault(id, NOTHING)
                : node;
    }

    List<Metadata> items(Metadata node) {
        return resolve(node) instanceof Metadata.Tuple(List<Metadata> items) ? items : List.of();
    }

    Metadata item(Metadata node, int index) {
        List<Metadata> items = items(node);
        return index < items.size() ? items.get(index) : NOTHING;
    }

    private Metadata field(Metadata node, String name) {
        return resolve(node) instanceof Metadata.Fields(Map<String, Metadata> fields)
                ? fields.getOrDefault(name, NOTHING)
                : NOTHING;
    }

    String text(Metadata node) {
        return resolve(node) instanceof Metadata.Text(String value) ? value : "";
    }

    /** A count, or 0 if the node is not one. */
    int count(Metadata node) {
        try {
            return Math.max(0, Integer.parseInt(text(node)));
        } catch (NumberFormatException _) {
            return 0;
        }
    }

    /** The place of a {@code DILocation}. */
    private @Nullable Location location(Metadata node) {
        return place(field(node, "scope"), field(node, "line"), field(node, "column"));
    }

    /** The place of a {@code DISubprogram}, which has no column of its own. */
    @Nullable Location location(Metadata subprogram, @Nullable Metadata column) {
        return place(
                subprogram, field(subprogram, "line"), column == null ? NOTHING : item(column, 0));
    }

    private @Nullable Location place(Metadata scope, Metadata line, Metadata column) {
        String file = text(field(field(scope, "file"), "filename"));
        return count(line) == 0 ? null : new Location(file, count(line), count(column));
    }

    /**
     * Reads the attachments at the end of an instruction, and applies them to it if there is one.
     */
    void readAttachments(@Nullable Inst inst) {
        while (in.accept(",")) {
            String kind = in.take(Kind.METADATA, "metadata");
            Metadata node = node();
            if (inst != null) attach(inst, kind, node);
        }
    }

    private void attach(Inst inst, String kind, Metadata node) {
        switch (kind) {
            case "dbg" -> inst.setLocation(location(node));
            case "tbaa" -> {
                Metadata type = item(node, 0);
                boolean ours = text(item(item(type, 1), 0)).equals("quern");
                inst.setAliasClass(ours ? count(item(type, 0)) : 0);
            }
            case "prof" -> {
                boolean likely = count(item(node, 1)) / LIKELY_RATIO > count(item(node, 2));
                if (likely && inst.op() == Op.BRANCH) inst.setFlags(inst.flags() | Flags.LIKELY);
            }
            case "llvm.loop" -> {
                for (Metadata hint : items(node)) inst.setFlags(inst.flags() | loopFlag(hint));
            }
            default -> {}
        }
    }

    private int loopFlag(Metadata hint) {
        return switch (text(item(hint, 0))) {
            case "llvm.loop.unroll.enable", "llvm.loop.unroll.full" -> Flags.UNROLL;
            case "llvm.loop.unroll.disable" -> Flags.NO_UNROLL;
            default -> 0;
        };
    }
}
