package dev.quern.cli.data;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** Words for a failure to read or write a file. */
public final class FileErrors {
    private FileErrors() {}

    /** The JDK's message, with the reason that it leaves to the type of the exception. */
    public static String describe(IOException failure) {
        return switch (failure) {
            case NoSuchFileException e -> e.getFile() + ": no such file or directory";
            case AccessDeniedException e -> e.getFile() + ": permission denied";
            default -> String.valueOf(failure.getMessage());
        };
    }
}
