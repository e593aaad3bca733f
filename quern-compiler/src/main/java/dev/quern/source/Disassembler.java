package dev.quern.source;

import java.io.IOException;
import java.util.Optional;
import java.util.ServiceLoader;

/** Turns LLVM bitcode into text. {@code quern-cpu}, which has LLVM, provides this service. */
public interface Disassembler {
    /**
     * The text of a module.
     *
     * @throws IOException if the bytes are not bitcode that LLVM can read
     */
    String disassemble(byte[] bitcode) throws IOException;

    /** The text of a named file's bitcode, from whichever provider is present. */
    static String textOf(String name, byte[] bitcode) throws IOException {
        Optional<Disassembler> provider =
                ServiceLoader.load(Disassembler.class, Disassembler.class.getClassLoader())
                        .findFirst();
        try {
            if (provider.isPresent()) return provider.get().disassemble(bitcode);
        } catch (IOException e) {
            throw new IOException(name + ": " + e.getMessage(), e);
        }
        throw new IOException(
                name
                        + ": reading bitcode needs quern-cpu on the class path; or turn it into a .ll file with llvm-dis");
    }
}
