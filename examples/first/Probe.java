import java.util.UUID;

void main() {
    IO.println(new UUID(1, 2) == new UUID(1, 2));
}
