// Three real nodes with one directory and one folder, on loopback.
using System.Diagnostics;
using System.Net;
using System.Net.Sockets;

namespace Kerf.Tests;

internal sealed class Fleet : IDisposable
{
    private const string Script =
        "exec \"$(command -v valkey-server || command -v redis-server)\" --bind 127.0.0.1 --save '' --port $0";

    private readonly DirectoryInfo _folder = Directory.CreateTempSubdirectory("kerf-");
    private readonly Process _directory;

    public Fleet(string scene)
    {
        int port = FreePort();
        _directory = Process.Start(new ProcessStartInfo("/bin/sh", ["-c", Script, $"{port}"])
        {
            RedirectStandardOutput = true,
            WorkingDirectory = _folder.FullName,
        })!;
        for (string line = ""; !line.Contains("Ready to accept");)
            line = _directory.StandardOutput.ReadLine() ?? throw new IOException("The directory did not start");
        string[] flags = ["--directory", $"redis://127.0.0.1:{port}", "--record", _folder.FullName, "--lease", "1"];
        Nodes = [new(scene, flags), new(scene, flags), new(scene, flags)];
        foreach (Server node in Nodes) node.Join().Dispose(); // each has joined once it answers
    }

    public Server[] Nodes { get; }

    public void Dispose()
    {
        foreach (Server node in Nodes) node.Dispose();
        _directory.Kill();
        _directory.WaitForExit();
        _directory.Dispose();
        _folder.Delete(true);
    }

    private static int FreePort()
    {
        using var free = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
        free.Bind(new IPEndPoint(IPAddress.Loopback, 0));
        return ((IPEndPoint)free.LocalEndPoint!).Port;
    }
}
