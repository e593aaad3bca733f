package dev.quern.front.c.pp;

import dev.quern.front.c.lex.Lexer;
import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.front.c.lex.Vocabulary;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Limits;
import dev.quern.source.Source;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The stack of files being read, and the search for the next one. */
final class Includes {

    private record OpenFile(Source source, Lexer lexer) {}

    private record Header(String name, boolean quoted, Span span) {}

    private final List<String> directories;
    private final IncludeResolver resolver;
    private final Vocabulary vocabulary;
    private final Diagnostics diagnostics;
    private final List<OpenFile> open = new ArrayList<>();
    private final Map<String, Source> read = new HashMap<>();

    /**
     * The {@code #pragma once} files, by base name and content, since a file can have many paths.
     */
    private final Set<List<String>> readOnce = new HashSet<>();

    private int includeCount;
    private long characters;

    Includes(
            List<String> directories,
            IncludeResolver resolver,
            Vocabulary vocabulary,
            Diagnostics diagnostics) {
        this.vocabulary = vocabulary;
        this.directories = directories;
        this.resolver = resolver;
        this.diagnostics = diagnostics;
    }

    Lexer lexer() {
        return open.getLast().lexer();
    }

    /** 0 in a source that the user gave. */
    int depth() {
        return open.size() - 1;
    }

    void enter(Source source) {
        characters += source.text().length();
        if (characters > Limits.CHARACTERS)
            throw diagnostics.fatal(
                    Diagnostic.error(
                            source.includedFrom(),
                            "the program is longer than " + Limits.CHARACTERS + " characters"));
        rejectUtf16(source);
        open.add(new OpenFile(source, new Lexer(source, vocabulary, diagnostics)));
    }

    /** Read as UTF-8, such a file has a zero beside each letter. */
    private void rejectUtf16(Source source) {
        String text = source.text();
        if (text.length() > 4 && (text.charAt(2) == 0 || text.charAt(3) == 0))
            throw diagnostics.fatal(
                    Diagnostic.error(
                                    source.includedFrom(),
                                    "'" + source.name() + "' is UTF-16 or binary data")
                            .help("save it as UTF-8"));
    }

    void leave() {
        open.removeLast();
    }

    /** {@code #pragma once} */
    void neverAgain() {
        readOnce.add(identity(open.getLast().source()));
    }

    private static List<String> identity(Source source) {
        return List.of(source.name().substring(directoryOf(source.name()).length()), source.text());
    }

    /** {@code #include} */
    void include(Span directive, List<Token> operand, Expander expander) {
        Header header = header(directive, operand, expander);
        if (header == null) return;
        Source source = find(header);
        if (source == null) {
            // Going on would only bury this under errors about what the file declares.
            throw diagnostics.fatal(
                    Diagnostic.error(
                                    header.span(),
                                    "cannot find include file '" + header.name() + "'")
                            .note("looked for " + String.join(", ", paths(header)))
                            .help("name its directory with -I"));
        }
        if (depth() >= Limits.INCLUDE_DEPTH) {
            throw tooMany(
                    header, "includes are nested more than " + Limits.INCLUDE_DEPTH + " deep");
        }
        if (++includeCount > Limits.INCLUDES) {
            throw tooMany(header, "the program has more than " + Limits.INCLUDES + " includes");
        }
        if (!readOnce.contains(identity(source))) enter(source.includedAt(header.span().origin()));
    }

    private RuntimeException tooMany(Header header, String message) {
        return diagnostics.fatal(
                Diagnostic.error(header.span(), message)
                        .help("a header may lack an include guard"));
    }

    /** {@code __has_include} */
    boolean exists(Span operator, List<Token> operand, Expander expander) {
        Header header = header(operator, operand, expander);
        return header != null && find(header) != null;
    }

    private @Nullable Header header(Span directive, List<Token> operand, Expander expander) {
        boolean computed = !operand.isEmpty() && operand.getFirst().is(TokenKind.IDENTIFIER);
        List<Token> tokens = computed ? expander.expandAll(operand) : operand;
        Span span =
                operand.isEmpty()
                        ? directive
                        : operand.getFirst().span().to(operand.getLast().span());
        if (!tokens.isEmpty() && tokens.getFirst().is(TokenKind.STRING)) {
            String text = tokens.getFirst().text();
            return new Header(text.substring(1, text.length() - 1), true, span);
        }
        String text = Spellings.join(tokens);
        int close = text.indexOf('>');
        if (text.startsWith("<") && close > 0)
            return new Header(text.substring(1, close), false, span);
        diagnostics.error(span, "expected \"FILE\" or <FILE>");
        return null;
    }

    private List<String> paths(Header header) {
        String name = header.name();
        if (name.startsWith("/") || new File(name).isAbsolute()) return List.of(name);
        var paths = new ArrayList<String>();
        if (header.quoted()) paths.add(directoryOf(open.getLast().source().name()) + name);
        for (String directory : directories) {
            paths.add(directory.endsWith("/") ? directory + name : directory + "/" + name);
        }
        if (!paths.contains(name)) paths.add(name);
        return paths;
    }

    private @Nullable Source find(Header header) {
        for (String path : paths(header)) {
            try {
                Source source = read.containsKey(path) ? read.get(path) : resolver.find(path);
                if (source == null) continue;
                read.put(path, source);
                return source;
            } catch (IOException | InvalidPathException e) {
                throw diagnostics.fatal(
                        Diagnostic.error(
                                header.span(), "cannot read '" + path + "': " + e.getMessage()));
            }
        }
        return null;
    }

    /** A path up to and including its last separator. */
    static String directoryOf(String path) {
        return path.substring(
                0, Math.max(path.lastIndexOf('/'), path.lastIndexOf(File.separatorChar)) + 1);
    }
}
