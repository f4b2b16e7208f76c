"""Dead End in your own game loop, with dogs that adapt to whoever is playing."""

from evoleven import deadend

game = deadend.Game(deadend.train(generations=10).dogs)
learner = deadend.Learner(game, band=(40, 60))

while game.kills + game.wins < 60:  # once a frame
    # Yours would be game.step("up"), or whatever the keys say, and then a drawing of
    # game.player and game.dogs. Here a computer player stands in.
    if game.autoplay("cb"):
        learner.observe()
        game.restart(learner.dogs)
    learner.think()

print(f"Last 50 games: {game.score.performance:.0f}% kills, chase {game.score.chase:.2f}")
learner.dogs.save("my-dogs.json")
