package dev.quern.builtin.type;

/** The type of a block of OpenCL C 2.0, which is called as a function of its signature is. */
public record BlockType(FunctionType signature) implements CType {
    @Override
    public String toString() {
        return signature.prototype("(^)");
    }
}
