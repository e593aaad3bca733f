package dev.quern.fuzz.kernel;

import java.util.ArrayList;
import java.util.List;

/**
 * A tree of source text. A part may be replaced by another of its sort.
 *
 * @param sort an expression's type name, or one of the constants here
 * @param template text in which {@code $0} to {@code $9} stand for parts; if empty, all in order
 */
public record Code(String sort, String template, List<Code> parts) {
    static final String FIXED = "";
    static final String STATEMENT = "statement";
    static final String CONDITION = "condition";
    static final String INDEX = "index";
    static final Code NOTHING = new Code(STATEMENT, "", List.of());

    /** Fills a template. An argument that is not code becomes fixed text. */
    static Code of(Object sort, String template, Object... arguments) {
        var parts = new ArrayList<Code>();
        for (Object argument : arguments) {
            parts.add(argument instanceof Code code ? code : fixed(argument.toString()));
        }
        return new Code(sort.toString(), template, parts);
    }

    static Code fixed(String template, Object... arguments) {
        return of(FIXED, template, arguments);
    }

    static Code statement(String template, Object... arguments) {
        return of(STATEMENT, template + "\n", arguments);
    }

    static Code block(List<Code> statements) {
        return new Code(STATEMENT, "", List.copyOf(statements));
    }

    static Code commaSeparated(List<Code> items) {
        var parts = new ArrayList<Code>();
        for (Code item : items) parts.add(parts.isEmpty() ? item : fixed(", $0", item));
        return new Code(FIXED, "", parts);
    }

    public boolean isStatement() {
        return sort.equals(STATEMENT);
    }

    /** What might stand in its place, boldest first: a trivial one, then the parts of its sort. */
    public List<Code> replacements() {
        var found = new ArrayList<Code>();
        switch (sort) {
            case FIXED -> {
                return found;
            }
            case STATEMENT -> found.add(NOTHING);
            case CONDITION -> found.addAll(List.of(of(sort, "1"), of(sort, "0")));
            case INDEX -> found.add(of(sort, "0"));
            default -> found.add(of(sort, "(($0)1)", sort));
        }
        if (!template.isEmpty()) collectParts(sort, found);
        int length = toString().length();
        found.removeIf(code -> code.toString().length() >= length);
        return found;
    }

    private void collectParts(String wanted, List<Code> found) {
        for (Code part : parts) {
            if (part.sort.equals(wanted)) found.add(part);
            else part.collectParts(wanted, found);
        }
    }

    public Code withPart(int index, Code part) {
        var changed = new ArrayList<>(parts);
        changed.set(index, part);
        return new Code(sort, template, changed);
    }

    @Override
    public String toString() {
        var text = new StringBuilder();
        appendTo(text);
        return text.toString();
    }

    private void appendTo(StringBuilder text) {
        if (template.isEmpty()) parts.forEach(part -> part.appendTo(text));
        int from = 0;
        for (int hole; (hole = template.indexOf('$', from)) >= 0; from = hole + 2) {
            text.append(template, from, hole);
            parts.get(template.charAt(hole + 1) - '0').appendTo(text);
        }
        text.append(template, from, template.length());
    }
}
