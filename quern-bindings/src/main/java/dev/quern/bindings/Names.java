package dev.quern.bindings;

import java.util.Collection;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

import javax.lang.model.SourceVersion;

/** Gives Java names to the things in one scope, each a different one. */
final class Names {
    private static final Set<String> NOT_TYPES =
            Set.of("var", "yield", "record", "sealed", "permits");

    private final Set<String> taken = new HashSet<>();
    private final boolean areTypes;

    private Names(boolean areTypes, Collection<String> reserved) {
        this.areTypes = areTypes;
        for (String name : reserved) taken.add(key(name));
    }

    /** For methods, parameters or components. */
    static Names ofMembers(Collection<String> reserved) {
        return new Names(false, reserved);
    }

    /** For classes, whose files may not differ by case alone. */
    static Names ofTypes(Collection<String> reserved) {
        return new Names(true, reserved);
    }

    private String key(String name) {
        return areTypes ? name.toLowerCase(Locale.ROOT) : name;
    }

    /** The name in camel case, with underscores after it while it is a keyword or is taken. */
    String claim(String wanted) {
        String name = areTypes ? capitalized(wanted) : camelCase(wanted);
        while (SourceVersion.isKeyword(name) || !taken.add(key(name))) name += "_";
        return name;
    }

    static boolean isTypeName(String name) {
        return SourceVersion.isIdentifier(name)
                && !SourceVersion.isKeyword(name)
                && !NOT_TYPES.contains(name)
                && !name.contains("$");
    }

    /** {@code box_blur} and {@code box-blur} give {@code BoxBlur}. */
    static String capitalized(String text) {
        return upperFirst(camelCase(text));
    }

    /** A name with no lower case, such as {@code MAX_SIZE}, keeps its underscores. */
    private static String camelCase(String text) {
        boolean isUpper = text.codePoints().noneMatch(Character::isLowerCase);
        var name = new StringBuilder();
        for (String word : text.split("[^\\p{L}\\p{Nd}\\p{Mn}\\p{Mc}]+", -1)) {
            if (word.isEmpty()) continue;
            if (name.isEmpty()) name.append(word);
            else name.append(isUpper ? "_" + word : upperFirst(word));
        }
        if (name.isEmpty()) return "unnamed";
        return Character.isJavaIdentifierStart(name.codePointAt(0)) ? name.toString() : "_" + name;
    }

    private static String upperFirst(String word) {
        int first = word.codePointAt(0);
        return Character.toString(Character.toUpperCase(first))
                + word.substring(Character.charCount(first));
    }

    /** Text that means only itself in a comment, in Javadoc and in a JavaPoet format. */
    static String inJavadoc(String text) {
        var safe = new StringBuilder();
        text.codePoints()
                .forEach(c -> {
                    if (c < ' ') safe.append(' ');
                    else if ("&<>@*\\$".indexOf(c) < 0) safe.appendCodePoint(c);
                    else safe.append("&#").append(c).append(';');
                });
        return "<code>" + safe + "</code>";
    }
}
