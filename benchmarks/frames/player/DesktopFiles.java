package player;

import com.badlogic.gdx.Files;
import com.badlogic.gdx.files.FileHandle;
import java.io.File;

/** Assets and local files are in the working directory, and external ones in `user.home`. */
final class DesktopFiles implements Files {
    public FileHandle getFileHandle(String path, FileType type) { return new Handle(new File(path), type); }
    public FileHandle classpath(String path) { return getFileHandle(path, FileType.Classpath); }
    public FileHandle internal(String path) { return getFileHandle(path, FileType.Internal); }
    public FileHandle external(String path) { return getFileHandle(path, FileType.External); }
    public FileHandle absolute(String path) { return getFileHandle(path, FileType.Absolute); }
    public FileHandle local(String path) { return getFileHandle(path, FileType.Local); }
    public String getExternalStoragePath() { return System.getProperty("user.home") + File.separator; }
    public String getLocalStoragePath() { return new File("").getAbsolutePath() + File.separator; }
    public boolean isExternalStorageAvailable() { return true; }
    public boolean isLocalStorageAvailable() { return true; }

    /** Many games were only ever run on Windows, which takes either separator and ignores letter case. */
    private static final class Handle extends FileHandle {
        Handle(File file, FileType type) {
            super(new File(file.getPath().replace('\\', '/')), type);
        }

        @Override
        public FileHandle child(String name) {
            return new Handle(file.getPath().isEmpty() ? new File(name) : new File(file, name), type);
        }

        @Override
        public FileHandle sibling(String name) {
            return parent().child(name);
        }

        @Override
        public FileHandle parent() {
            return new Handle(new File(super.parent().path()), type);
        }

        @Override
        public boolean exists() {
            return super.exists() || type != FileType.Classpath && file().exists();
        }

        @Override
        public File file() {
            return inAnyCase(super.file());
        }

        private static File inAnyCase(File wanted) {
            if (wanted == null || wanted.exists()) {
                return wanted;
            }
            File folder = inAnyCase(wanted.getParentFile());
            String[] matches = (folder == null ? new File(".") : folder)
                    .list((unused, name) -> name.equalsIgnoreCase(wanted.getName()));
            return new File(folder, matches == null || matches.length == 0 ? wanted.getName() : matches[0]);
        }
    }
}
