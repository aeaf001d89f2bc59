import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.nio.file.Files;
import java.nio.file.Path;

/** Gives the simulation calls that use a radio and a disk. It is read, never run. */
class Uploader {
    void sendScore(DatagramSocket socket, DatagramPacket score) throws IOException {
        socket.send(score);
    }

    void sendReplay(DatagramSocket socket, DatagramPacket replay) throws IOException {
        socket.send(replay);
    }

    void save(Path file, byte[] state) throws IOException {
        Files.write(file, state);
    }
}
