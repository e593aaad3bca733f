package dev.quern.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A local Maven repository that shares all but Quern with the user's, which must not get Quern. */
record LocalRepository(Path folder) implements AutoCloseable {
    static LocalRepository create(Path folder) throws IOException {
        Files.createDirectory(folder);
        String usual = System.getProperty("user.home") + "/.m2/repository";
        for (Path group : list(Path.of(System.getProperty("localRepository", usual)))) {
            if (!group.endsWith("dev"))
                Files.createSymbolicLink(folder.resolve(group.getFileName()), group);
        }
        return new LocalRepository(folder);
    }

    /** The option that has Maven use it. */
    String option() {
        return "-Dmaven.repo.local=" + folder;
    }

    /** JUnit would warn about each link that it deletes. */
    @Override
    public void close() throws IOException {
        for (Path group : list(folder)) {
            if (Files.isSymbolicLink(group)) Files.delete(group);
        }
    }

    private static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.toList();
        }
    }
}
