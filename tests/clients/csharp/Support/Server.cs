// The real server, on a free port of loopback.
using System.Diagnostics;

namespace Kerf.Tests;

internal sealed class Server : IDisposable
{
    private readonly DirectoryInfo _folder = Directory.CreateTempSubdirectory("kerf-");
    private readonly Process _process;

    /// <summary>The scene is JSON, or else a built-in one's name.</summary>
    public Server(string scene, params string[] flags) => (_process, Address) = Serve(Store(scene), flags);

    /// <summary>Paused, at the start of a recording of the scene's first ticks.</summary>
    public Server(string scene, int recordedTicks)
    {
        string recording = Path.Combine(_folder.FullName, "run.kerf");
        using (Process run = Start(["run", Store(scene), "--ticks", $"{recordedTicks}", "--record", recording]))
            run.StandardOutput.ReadToEnd();
        (_process, Address) = Serve(recording, ["--paused"]);
    }

    public ServerAddress Address { get; }

    /// <summary>Once it has its first picture, at a snapshot for each tick unless the options say otherwise.</summary>
    public static KerfClient Join(ServerAddress address, Axes axes = Axes.Server, ClientOptions? options = null)
    {
        options ??= new() { Subscription = new() { Rate = 60 } };
        options.ConnectTimeout = options.SilenceTimeout = 60; // so that a busy machine causes no drops
        var client = new KerfClient(address, axes, options);
        client.Refused += refusal => throw refusal;
        client.PollUntil(() => client.Snapshots > 0);
        return client;
    }

    public KerfClient Join(Axes axes = Axes.Server, ClientOptions? options = null) => Join(Address, axes, options);

    public void End(string signal)
    {
        using Process kill = Process.Start("/bin/sh", ["-c", $"kill -{signal} {_process.Id}"]);
        _process.WaitForExit();
    }

    public void Dispose()
    {
        _process.Kill();
        _process.WaitForExit();
        _process.Dispose();
        _folder.Delete(true);
    }

    private static Process Start(string[] words) =>
        Process.Start(new ProcessStartInfo(Setting("KERF_PROGRAM"), words) { RedirectStandardOutput = true })!;

    private static (Process, ServerAddress) Serve(string scene, string[] flags)
    {
        Process process = Start(["serve", scene, "--port", "0", "--log-level", "error", .. flags]);
        string line = process.StandardOutput.ReadLine() ?? throw new IOException("The server did not start");
        return (process, line.Split(' ')[^1]);
    }

    private string Store(string scene)
    {
        if (!scene.StartsWith('{')) return scene;
        string path = Path.Combine(_folder.FullName, "scene.json");
        File.WriteAllText(path, scene);
        return path;
    }
}

internal static class Driving
{
    public static OkMessage Do(this KerfClient client, ClientMessage message) =>
        client.Wait(client.RequestAsync(message));

    /// <summary>Steps a paused room, and waits for the picture to get there.</summary>
    public static void Step(this KerfClient client, uint ticks = 1) =>
        client.Reach(client.Do(new StepRequest { Ticks = ticks }).Tick);

    public static void Reach(this KerfClient client, long tick) => client.PollUntil(() => client.World.Tick >= tick);

    public static Body Body(this KerfClient client, Target target) =>
        client.World.Bodies.Find(target) ?? throw new InvalidOperationException($"The picture lacks {target}");

    public static BodyState StateOf(this KerfClient client, string name) =>
        client.Wait(client.GetStateAsync()).Bodies.Single(body => body.Name == name);
}
