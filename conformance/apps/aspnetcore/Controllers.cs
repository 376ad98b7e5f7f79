using System.Threading.Tasks;
using Microsoft.AspNetCore.Authorization;
using Microsoft.AspNetCore.Mvc;

namespace Shop.Controllers;

[ApiController]
[Route("api/[controller]")]
public abstract class ApiBase : ControllerBase
{
    [HttpGet("version")]
    public virtual string Version() => "handler-ran";
}

public class OrdersController(IAuthorizationService authorization) : ApiBase
{
    [HttpGet, AllowAnonymous]
    public string List() => "handler-ran";

    [HttpPost]
    [Authorize(Roles = "admin, editor")]
    public string Create() => "handler-ran";

    [HttpPut("{id:int}")]
    [Authorize(Roles = "admin")]
    [ForEditors]
    public string Replace(int id) => "handler-ran";

    [HttpDelete("{id}")]
    public string Remove(int id) => "handler-ran";

    [HttpGet("[action]")]
    [Authorize(Policy = "Both")]
    public Task<string> TotalsAsync() => Task.FromResult("handler-ran");

    [HttpPost("~/refunds")]
    public async Task<IActionResult> Refund()
    {
        var result = await authorization.AuthorizeAsync(User, Policies.Senior);
        if (!result.Succeeded)
        {
            return Forbid();
        }
        return Ok("handler-ran");
    }

    [HttpPost("hold")]
    public string Hold()
    {
        _ = DemandAsync();
        return "handler-ran";
    }

    private async Task DemandAsync()
    {
        if (!User.IsInRole("admin"))
        {
            throw new System.UnauthorizedAccessException();
        }
        await Task.Yield();
    }

    [NonAction]
    public string Helper() => "handler-ran";
}

[Authorize(Policies.Senior)]
public abstract class SeniorBase : ApiBase;

public class UsersController : SeniorBase
{
    [HttpGet]
    public string List() => "handler-ran";

    [AllowAnonymous]
    public override string Version() => "handler-ran";
}

[AllowAnonymous]
public class CatalogController : ApiBase
{
    // The class's AllowAnonymous wins over this, but not over a filter.
    [HttpPost]
    [Authorize(Roles = "admin")]
    public string Add() => "handler-ran";

    [HttpPatch("{id}")]
    [ManagersOnly]
    public string Change(int id) => "handler-ran";
}

[Area("Office")]
[Authorize(Policy = Policies.Staff)]
public class ReportsController : Controller
{
    [HttpGet]
    public IActionResult Daily() => Content("handler-ran");

    [HttpPost, ActionName("Send"), ForEditors]
    public IActionResult SendConfirmed() => Content("handler-ran");
}
