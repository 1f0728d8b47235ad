// Requests, drops and coming back, against a server that the test plays.
namespace Kerf.Tests;

internal static class SessionTests
{
    public static void RequestsWaitForTheWelcomeAndKeepTheirOrder()
    {
        using var stage = new Stage(options: new() { Room = "hall", Token = " secret\n", Role = HelloRole.Player });
        stage.Client.Send(new RemoveCommand { Target = "ring" });
        Equal(stage.Link.Heard.Single().ToString(),
            """{"type":"hello","protocol":1,"room":"hall","token":"secret","role":"player"}""");
        Equal(Types(stage.Admit().Link), "hello subscribe remove");
    }

    public static void AfterADropItResumesRenewsAndRepeatsOnlyWhatIsUnanswered()
    {
        using Stage stage = new Stage().Admit();
        var statuses = new List<ClientStatus>();
        stage.Client.StatusChanged += statuses.Add;
        stage.Client.Send(new SetInterestRequest { Interest = new() { Radius = 5 } });
        Task<OkMessage> slow = stage.Client.RequestAsync(new RemoveCommand { Target = 1, Tick = 900 });
        stage.Client.Send(new RemoveCommand { Target = 2 });
        stage.Client.Send(new SetInterestRequest { Interest = new() { Radius = -1 } });
        List<JsonValue> first = stage.Link.Heard;
        stage.Tell($"{{'type':'ok','req':{first[2]["req"]}}}");
        stage.Tell($"{{'type':'ok','req':{first[4]["req"]}}}");
        stage.Tell($"{{'type':'error','req':{first[5]["req"]},'code':'invalid','message':'radius'}}");
        stage.Link.Break();
        stage.Pass(0);
        stage.Client.Send(new PauseRequest());
        stage.Client.Token = "fresh";
        stage.Pass(1);
        List<JsonValue> second = stage.Admit(resumed: true).Link.Heard;
        Equal((second[0]["resume"].Text, second[0]["token"].Text, second[0]["room"].Text), ("key", "fresh", "hall"));
        Equal(Types(stage.Link), "hello subscribe set_interest remove pause");
        Equal((second[2].ToString(), second[3].ToString()), (first[2].ToString(), first[3].ToString()));
        True(second[4]["seq"].Number > second[3]["seq"].Number);
        stage.Tell($"{{'type':'ok','req':{second[3]["req"]},'tick':900}}");
        Equal((slow.Result.Tick, string.Join(' ', statuses)), (900, "Reconnecting Connected"));
    }

    public static void OnlyTheLastInterestOfTheTimeAwayIsSent()
    {
        using var stage = new Stage();
        for (int i = 1; i <= 500; i++) stage.Client.Send(new SetInterestRequest { Interest = new() { Radius = i } });
        Equal(Types(stage.Admit().Link), "hello subscribe set_interest");
        Equal(stage.Link.Heard[2]["interest"]["radius"].Number, 500);
    }

    public static void AttemptsBackOffAndThenItGivesUp()
    {
        using Stage stage = new Stage(options: new() { ReconnectTimeout = 20 }).Admit();
        Task<OkMessage> lost = stage.Client.RequestAsync(new PauseRequest());
        stage.Pass(6);
        double dropped = stage.Now;
        for (; stage.Client.Status != ClientStatus.Closed; stage.Pass(0.001)) stage.Link.Break();
        Near(stage.Now - dropped, 20, 0.01);
        Near(stage.Links[1].Dialled, dropped, 0.003);
        for (int i = 2; i < stage.Links.Count - 1; i++)
        {
            double most = Math.Min(0.1 * Math.Pow(2, i - 2), 2);
            Near(stage.Links[i].Dialled - stage.Links[i - 1].Dialled, 0.75 * most, 0.25 * most + 0.003);
        }
        Equal(Throws<KerfException>(() => stage.Client.Wait(lost)).Code, "disconnected");
        Equal(Throws<KerfException>(() => stage.Client.Send(new PauseRequest())).Code, "closed");
    }

    public static void AServerThatWelcomesAndHangsUpIsNotHammered()
    {
        using var stage = new Stage();
        for (int links = 0; stage.Now < 1010; stage.Pass(0.001))
        {
            if (stage.Links.Count > links) stage.Admit().Link.Break();
            links = stage.Links.Count;
        }
        Near(stage.Links.Count, 12, 4);
    }

    public static void TheNextAttemptGoesToTheAddressOfTheMoment()
    {
        using Stage stage = new Stage().Admit();
        stage.Client.Address = "tls://second:2";
        stage.Client.Reconnect();
        stage.Pass(0);
        Equal((stage.Link.Address.ToString(), stage.Link.Heard[0]["resume"].Text), ("tls://second:2", "key"));
        Equal(Types(stage.Links[0]), "hello subscribe");
    }

    public static void SilenceCountsFromAPingAndNotFromTheLastPoll()
    {
        using Stage stage = new Stage().Admit();
        stage.Now += 0.08;
        stage.Tell("{'type':'ok','req':1}");
        Near(stage.Client.Clock.RoundTrip, 0.08, 1e-9);
        stage.Pass(60);
        stage.Pass(9);
        Equal(stage.Client.Status, ClientStatus.Connected);
        stage.Pass(2);
        Equal((stage.Client.Status, stage.Client.Error!.Code), (ClientStatus.Reconnecting, "timed_out"));
    }

    public static void AFirstAttemptThatFailsClosesTheClientWithItsCause()
    {
        using Stage silent = new(), refused = new(), other = new();
        silent.Pass(5.1);
        refused.Tell("{'type':'error','code':'unauthorized','message':'token: expired','place':'token'}");
        other.Link.Deliver("HTTP/1.1 400 Bad Request\r\n"u8);
        other.Pass(0);
        Equal((silent.Client.Status, silent.Client.Error!.Message),
            (ClientStatus.Closed, "first:1 has not answered in 5 s"));
        Equal((refused.Client.Error!.Code, refused.Client.Error.Place), ("unauthorized", "token"));
        Equal((other.Client.Status, other.Client.Error!.Code), (ClientStatus.Closed, "corrupt"));
    }

    public static void EachGoodbyeIsTakenAsItIsMeant()
    {
        (string, bool, ClientStatus, string?)[] cases =
        [
            ("timed_out", true, ClientStatus.Reconnecting, "key"),
            ("restarted", true, ClientStatus.Reconnecting, null),
            ("restarted", false, ClientStatus.Closed, null),
            ("replaced", true, ClientStatus.Closed, null),
            ("room_closed", true, ClientStatus.Closed, null),
        ];
        foreach ((string reason, bool rejoin, ClientStatus status, string? resume) in cases)
        {
            using Stage stage = new Stage(options: new() { Rejoin = rejoin }).Admit();
            stage.Tell($"{{'type':'goodbye','reason':'{reason}'}}");
            stage.Pass(1);
            Equal((stage.Client.Status, stage.Link.Heard[0]["resume"].Text), (status, resume), reason);
            Equal(stage.Client.Error!.Code, reason);
        }
    }

    public static void ANewClientDoesNotRepeatTheOldOnesCommands()
    {
        using Stage stage = new Stage().Admit();
        Task<OkMessage> unsure = stage.Client.RequestAsync(new RemoveCommand { Target = 1 });
        stage.Client.Reconnect();
        stage.Pass(0);
        stage.Tell("{'type':'error','code':'not_found','message':'resume: unknown','place':'resume'}");
        stage.Pass(1);
        Equal((Types(stage.Admit().Link), stage.Link.Heard[0]["resume"].IsNull), ("hello subscribe", true));
        Equal(Throws<KerfException>(() => stage.Client.Wait(unsure)).Code, "forgotten");
    }

    public static void AnErrorThatNamesNoRequestLeavesNoneWaiting()
    {
        using Stage stage = new Stage().Admit();
        var reply = stage.Client.RequestAsync(new PlayRequest());
        stage.Tell("{'type':'error','code':'invalid','message':'unreadable'}");
        Equal(Throws<KerfException>(() => stage.Client.Wait(reply)).Code, "invalid");
    }

    public static void AHandlerThatThrowsLosesNothing()
    {
        using Stage stage = new Stage().Admit();
        var heard = new List<double?>();
        stage.Client.On<MessageEvent>(message => heard.Add(message.Data.Number ?? throw new ArithmeticException()),
            true);
        stage.Link.Deliver(Frames.Of("{'type':'event','event':'message','tick':0,'data':'no number'}"));
        Throws<ArithmeticException>(() => stage.Tell("{'type':'event','event':'message','tick':0,'data':7}"));
        stage.Pass(0);
        Equal((heard.Single(), stage.Client.Status), (7, ClientStatus.Connected));
    }

    public static void AHandlerMaySendAndCloseButNotPoll()
    {
        using var stage = new Stage();
        stage.Client.StatusChanged += status =>
        {
            Throws<InvalidOperationException>(stage.Client.Poll);
            if (status == ClientStatus.Connected) stage.Client.Send(new PauseRequest());
            stage.Client.Dispose();
        };
        Equal(Types(stage.Admit().Link), "hello subscribe pause goodbye");
    }

    public static void WhatCannotBeSentIsRefusedAtOnceAndLeavesTheClientSound()
    {
        using Stage stage = new Stage().Admit();
        var loop = new BatchCommand();
        loop.Commands.Add(loop);
        (ClientMessage, string, string?)[] cases =
        [
            (new ImpulseCommand { Impulse = new(0, double.NaN, 0) }, "invalid", "impulse"),
            (new SpawnCommand { Body = new() { Shape = new MeshShape { Triangles = [0, 1] } } }, "invalid",
                "triangles"),
            (new MessageCommand { Data = new string('x', 17 << 20) }, "too_large", "data"),
            (new SubscribeRequest { Encoding = SubscribeEncoding.Plain }, "unsupported", "encoding"),
            (new HelloRequest(), "invalid", null),
            (loop, "invalid", "commands"),
        ];
        foreach ((ClientMessage message, string code, string? place) in cases)
        {
            KerfException refusal = Throws<KerfException>(() => stage.Client.Send(message));
            Equal((refusal.Code, refusal.Place), (code, place));
        }
        stage.Client.Send(new PlayRequest());
        Equal(Types(stage.Link), "hello subscribe play");
    }

    public static void UnansweredRequestsAndMessagesHaveLimits()
    {
        using Stage waiting = new(), small = new Stage(options: new() { MaxMessageBytes = 1000 }).Admit();
        for (int i = 1; i < 65536; i++) waiting.Client.Send(new PlayRequest());
        Equal(Throws<KerfException>(() => waiting.Client.Send(new PlayRequest())).Code, "too_large");
        small.Link.Deliver([0, 0, 4, 0]);
        small.Pass(0);
        Equal((small.Client.Status, small.Client.Error!.Code), (ClientStatus.Closed, "too_large"));
        Equal(Throws<ArgumentOutOfRangeException>(() => _ = new Stage(options: new() { Delay = double.NaN })).ParamName,
            "Delay");
    }

    public static void AGameThatDoesNotPollHoldsBackTheReaderAndLosesNothing()
    {
        using Stage stage = new Stage().Admit();
        int heard = 0, read = 0;
        stage.Client.On<MessageEvent>(_ => heard++, atOnce: true);
        byte[] frame = Frames.Of($"{{'type':'event','event':'message','data':'{new string('x', 1 << 16)}'}}");
        var reader = new Thread(() =>
        {
            for (; read < 100; read++) stage.Link.Deliver(frame);
        });
        reader.Start();
        True(SpinWait.SpinUntil(() => read == 16 && reader.ThreadState == ThreadState.WaitSleepJoin, 30000)); // 1 MiB
        stage.Client.PollUntil(() => heard == 100);
    }

    public static void PredictionSaysWhatIsMissingAndTheClientGoesOn()
    {
        using Stage stage = new Stage().Admit(); // only the suites that predict are told where the library is
        KerfException lack = Throws<KerfException>(() => stage.Client.Predict());
        Equal((lack.Code, lack.Message.Contains("kerf_predict, and it is missing")), ("unsupported", true));
        stage.Pass(1);
        Equal(stage.Client.Status, ClientStatus.Connected);
    }

    private static string Types(StagedLink link) =>
        string.Join(' ', link.Heard.Select(message => message["type"].Text));
}
