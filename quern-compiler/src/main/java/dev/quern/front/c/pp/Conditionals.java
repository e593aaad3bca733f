package dev.quern.front.c.pp;

import dev.quern.front.c.lex.Token;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** The open {@code #if} sections, which decide whether text is read or skipped. */
final class Conditionals {
    private static final class Section {
        final Span opening;
        final int includeDepth;

        /** Whether no later group can be taken: one has been, or the whole section is skipped. */
        boolean settled;

        boolean active;
        @Nullable Span elseAt;

        Section(Span opening, int includeDepth) {
            this.opening = opening;
            this.includeDepth = includeDepth;
        }
    }

    private final List<Section> open = new ArrayList<>();
    private final Includes includes;
    private final MacroTable macros;
    private final Diagnostics diagnostics;
    private boolean skipping;

    Conditionals(Includes includes, MacroTable macros, Diagnostics diagnostics) {
        this.includes = includes;
        this.macros = macros;
        this.diagnostics = diagnostics;
    }

    boolean isSkipping() {
        return skipping;
    }

    /** Follows a directive and returns true, or returns false if it is not a conditional one. */
    boolean handle(Token directive, Expander expander) {
        switch (directive.text()) {
            case "if", "ifdef", "ifndef" -> {
                var section = new Section(directive.span(), includes.depth());
                section.settled = skipping;
                open.add(section);
                startGroup(section, directive, expander);
            }
            case "elif", "elifdef", "elifndef", "else" -> {
                if (isInsideSection(directive)) startGroup(open.getLast(), directive, expander);
            }
            case "endif" -> {
                if (isInsideSection(directive)) open.removeLast();
                includes.lexer().restOfLine();
            }
            default -> {
                return false;
            }
        }
        skipping = !open.isEmpty() && !open.getLast().active;
        return true;
    }

    /** Reports the sections that the current file leaves open. */
    void endFile() {
        while (hasSectionInFile()) {
            diagnostics.error(open.removeLast().opening, "this conditional has no #endif");
        }
        skipping = false;
    }

    private boolean hasSectionInFile() {
        return !open.isEmpty() && open.getLast().includeDepth == includes.depth();
    }

    private boolean isInsideSection(Token directive) {
        if (hasSectionInFile()) return true;
        diagnostics.error(directive.span(), "#" + directive + " without #if");
        includes.lexer().restOfLine();
        return false;
    }

    private void startGroup(Section section, Token directive, Expander expander) {
        if (section.elseAt != null) {
            diagnostics.add(
                    Diagnostic.error(directive.span(), "#" + directive + " after #else")
                            .note(section.elseAt, "the #else is here"));
        }
        if (directive.is("else")) section.elseAt = directive.span();
        section.active =
                !section.settled && holds(directive, includes.lexer().restOfLine(), expander);
        section.settled |= section.active;
    }

    private boolean holds(Token directive, List<Token> line, Expander expander) {
        if (directive.is("else")) return true;
        if (directive.text().endsWith("def")) {
            String name = macros.nameOf(directive.span(), line);
            return name != null && (macros.find(name) == null) == directive.text().endsWith("ndef");
        }
        return Condition.holds(expander.expandCondition(line), directive.span(), diagnostics);
    }
}
