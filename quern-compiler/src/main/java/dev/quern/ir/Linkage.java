package dev.quern.ir;

/**
 * How a function or variable of a separately compiled module is seen from the others.
 *
 * @param symbol the name that they know it by
 */
public record Linkage(Kind kind, String symbol) {
    /** What the module has of the symbol. */
    public enum Kind {
        /** Its one definition. */
        EXPORTED,
        /** A definition for its own use, which also serves any module that finds no other. */
        INLINE,
        /** Only a declaration. */
        IMPORTED
    }
}
