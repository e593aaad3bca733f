package dev.quern.ir.text;

/** Valid LLVM IR that Quern's IR cannot represent. */
final class Unsupported extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Where in the text it is. */
    final int offset;

    /** {@code subject} is what is not supported, in the singular. */
    Unsupported(int offset, String subject) {
        super(subject + " is not supported");
        this.offset = offset;
    }
}
