package dev.quern.cpu.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;

import dev.quern.back.simd.emit.Vectorizer;
import dev.quern.cpu.jit.MachineCode;
import dev.quern.runtime.spi.CodedException;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;

/**
 * The file in which Linux's {@code perf} looks up code that has no file of its own. It lies in a
 * folder that anyone can write to, and another compiler in this process may be adding to it too.
 */
public final class PerfMap {
    private final Path file;

    /** This process's map. */
    public PerfMap() {
        this(Path.of("/tmp/perf-" + ProcessHandle.current().pid() + ".map"));
    }

    PerfMap(Path file) {
        Sampler.requireLinux("a map for perf");
        this.file = file;
        try {
            create();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** The folder is sticky, so no other user can replace a file once it is known to be ours. */
    private void create() throws IOException {
        try {
            Files.createFile(
                    file,
                    PosixFilePermissions.asFileAttribute(
                            PosixFilePermissions.fromString("rw-------")));
        } catch (FileAlreadyExistsException _) {
            Object user = Files.getAttribute(Path.of("/proc/self"), "unix:uid");
            if (!Files.readAttributes(file, "unix:isRegularFile,nlink,uid", NOFOLLOW_LINKS)
                    .equals(Map.of("isRegularFile", true, "nlink", 1, "uid", user)))
                throw new CodedException(
                        "cannot write to " + file + ": it is a link, or not this user's file");
        }
    }

    /** Names a kernel's code, which then stays: the map cannot say that addresses were reused. */
    public void add(String kernel, List<byte[]> objects, MachineCode code) {
        code.pin();
        var lines = new StringBuilder();
        for (byte[] bytes : objects) {
            var object = new ElfObject(bytes);
            long base = object.addressIn(code);
            for (ElfObject.Symbol fn : object.functions()) {
                String name =
                        fn.name().equals(Vectorizer.ENTRY)
                                ? kernel
                                : kernel + ":" + fn.sourceName();
                // IR may name a function anything. perf skips a name of under three characters.
                lines.append(
                        "%x %x %-3s\n"
                                .formatted(base + fn.start(), fn.size(), name.replace('\n', ' ')));
            }
        }
        try {
            synchronized (PerfMap.class) {
                Files.writeString(file, lines, UTF_8, APPEND, NOFOLLOW_LINKS);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private CodedException failure(IOException cause) {
        return new CodedException("cannot write to " + file + ": " + cause, cause);
    }
}
