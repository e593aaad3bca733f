package dev.quern.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs typical commands in one JVM, which the launchers record as an ahead-of-time cache. What is
 * left out here still works, but has to be loaded and linked at each start.
 */
public final class Training {
    private static final String BUFFERS = "x=random:64 y=zeros:64";

    /** A word that holds '@' names a file in the scratch folder. */
    static final List<String> COMMANDS =
            List.of(
                    "check",
                    "inspect",
                    "compile -o @out.spv",
                    "compile --target opencl -o @out.spv",
                    "clspv -o @out.spv -cl-fast-relaxed-math",
                    "run --kernel scale a=2 " + BUFFERS + " --save y=@y.npy --repeat 2",
                    "run --kernel scale a=2 x=@y.npy y=@y.npy --print y --json",
                    "run --kernel scale a=2 x=[1,2] y=[3,4] --print y --device debug",
                    "run --kernel reduce --global 64 --local 64 counts=zeros:8"
                            + " settings={1,2,3,4,5,6,7,8,9} "
                            + BUFFERS,
                    "run --kernel product --global 256,256 n=256 a=random:1048576 c=zeros:1048576 --repeat 2",
                    "run --kernel filter in=zeros:8x8 out=zeros:8x8 mode=2 --save out=@out.png",
                    "run --kernel filter in=@out.png out=zeros:8x8 mode=2 --device debug");

    private Training() {}

    public static void main(String[] args) throws IOException {
        // A command may fail for want of a device, which leaves the others worth recording.
        System.exit(
                run(new PrintWriter(System.out, true, System.out.charset())).contains(Exit.BUG)
                        ? 1
                        : 0);
    }

    /** Gives the exit status of each command. */
    static List<Integer> run(PrintWriter log) throws IOException {
        Path folder = Files.createTempDirectory("quern-training");
        try {
            Files.writeString(folder.resolve("training.cl"), dev.quern.driver.Training.kernels());
            // A new constant keeps the cpu device from finding machine code in its cache.
            String source = " @training.cl -I @ -DSEED=" + (System.nanoTime() & Integer.MAX_VALUE);
            var statuses = new ArrayList<Integer>();
            for (String command : COMMANDS) {
                List<String> words =
                        Stream.of((command + source).split(" ", -1))
                                .map(word -> word.replace("@", folder + "/"))
                                .toList();
                statuses.add(Main.run(words, log, log));
            }
            return statuses;
        } finally {
            try (Stream<Path> files = Files.list(folder)) {
                for (Path file : files.toList()) Files.delete(file);
            }
            Files.delete(folder);
        }
    }
}
