using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Routing;

namespace Shop;

public static class Stock
{
    public static IEndpointRouteBuilder MapStock(this IEndpointRouteBuilder routes)
    {
        var stock = routes.MapGroup("/stock").RequireAuthorization(Policies.Staff);
        stock.MapGet("/levels", Levels);
        stock.MapGet("/summary", Levels).AllowAnonymous();
        stock.MapDelete("/{id:int}", (int id) => "handler-ran").RequireAuthorization(policy => policy.RequireRole("admin"));

        var counts = stock.MapGroup("/counts").AddEndpointFilter(async (invocation, next) =>
            invocation.HttpContext.User.IsInRole("editor") ? await next(invocation) : Results.StatusCode(403));
        counts.MapPost("/start", () => Results.Ok("handler-ran"));
        return routes;
    }

    private static IResult Levels() => Results.Ok("handler-ran");
}
