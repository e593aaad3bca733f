package dev.quern.runtime.picture;

import java.io.IOException;

/** What is wrong with a picture file, in words that follow the file's name. */
final class PictureException extends IOException {
    private static final long serialVersionUID = 1;

    PictureException(String problem) {
        super(problem);
    }
}
